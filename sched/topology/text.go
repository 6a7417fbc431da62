package topology

// maxNumber is above any quota that the kernel takes, and still fits 64 bits
// when turned from microseconds into nanoseconds.
const maxNumber = 1 << 50

// number returns the value of a decimal number up to maxNumber, or else -1.
func number(text []byte) (n int64) {
	if len(text) == 0 {
		return -1
	}
	for _, c := range text {
		if n = n*10 + int64(c-'0'); c < '0' || c > '9' || n > maxNumber {
			return -1
		}
	}
	return n
}

func cut(text []byte, sep byte) (before, after []byte, found bool) {
	for i, c := range text {
		if c == sep {
			return text[:i], text[i+1:], true
		}
	}
	return text, nil, false
}

// field returns the nth of the fields that single spaces separate, from 0.
func field(text []byte, n int) (value []byte) {
	for range n + 1 {
		value, text, _ = cut(text, ' ')
	}
	return value
}

// listed reports whether word is an item of a list with commas.
func listed(list []byte, word string) bool {
	for len(list) > 0 {
		var item []byte
		if item, list, _ = cut(list, ','); string(item) == word {
			return true
		}
	}
	return false
}

// unescape undoes, in place, the octal escapes in a path from mountinfo.
func unescape(text []byte) []byte {
	n := 0
	for i := 0; i < len(text); i, n = i+1, n+1 {
		if text[n] = text[i]; text[i] == '\\' && i+3 < len(text) {
			text[n] = (text[i+1]-'0')<<6 | (text[i+2]-'0')<<3 | (text[i+3] - '0')
			i += 3
		}
	}
	return text[:n]
}
