package settings

// Values holds the value in force for each setting.
type Values struct {
	Off bool // schedule as stock Go does
	Of  [Count]int64
}

// Defaults returns the values that hold when nothing is set.
func Defaults() (v Values) {
	for key := range Table {
		v.Of[key] = Table[key].Default
	}
	return v
}

// Apply sets what text names: "off", "on" or key=value, separated by commas.
// The last mention wins. It skips each bad item, after passing it to reject
// with the reason.
func (v *Values) Apply(text string, reject func(item, reason string)) {
	for text != "" {
		var item string
		item, text = cut(text, ',')
		if reason := v.set(item); reason != "" {
			reject(item, reason)
		}
	}
}

func (v *Values) set(item string) (reason string) {
	switch item {
	case "":
		return ""
	case "on", "off":
		v.Off = item == "off"
		return ""
	}
	name, text := cut(item, '=')
	for key := range Table {
		setting := &Table[key]
		if setting.Name != name {
			continue
		}
		value, reason := setting.Kind.parse(text)
		switch {
		case reason != "":
			return reason
		case value < setting.Min:
			return "the value is too small"
		case value > setting.Max:
			return "the value is too large"
		}
		v.Of[key] = value
		return ""
	}
	return "no such setting"
}

func (k Kind) parse(text string) (value int64, reason string) {
	value, unit, ok := number(text)
	switch k {
	case Switch:
		switch text {
		case "on", "1":
			return 1, ""
		case "off", "0":
			return 0, ""
		}
		return 0, "want on or off"
	case Duration:
		scale := int64(0)
		switch unit {
		case "ns":
			scale = 1
		case "us", "µs", "μs":
			scale = 1e3
		case "ms":
			scale = 1e6
		case "s":
			scale = 1e9
		}
		if !ok || scale == 0 {
			return 0, "want a whole number of ns, us, ms or s"
		}
		return min(value, huge/scale) * scale, ""
	case Amount, Order:
		for index, words := int64(0), k.Words(); words != ""; index++ {
			var word string
			if word, words = cut(words, ','); word == text {
				return index, ""
			}
		}
		if !ok || unit != "" {
			return 0, "no such choice"
		}
		return value, ""
	default:
		if !ok || unit != "" {
			return 0, "want a whole number"
		}
		return value, ""
	}
}

// huge is above every setting's Max, and stands for anything larger.
const huge = 1<<63 - 1

// number splits the leading digits from text.
func number(text string) (value int64, rest string, ok bool) {
	for ; text != "" && '0' <= text[0] && text[0] <= '9'; text, ok = text[1:], true {
		if value >= huge/10 {
			value = huge
		} else {
			value = value*10 + int64(text[0]-'0')
		}
	}
	return value, text, ok
}

// cut splits text at the first sep, and trims the white space from both parts.
func cut(text string, sep byte) (before, after string) {
	for i := range len(text) {
		if text[i] == sep {
			return trim(text[:i]), trim(text[i+1:])
		}
	}
	return trim(text), ""
}

func trim(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}
