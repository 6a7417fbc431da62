package metrics

import "github.com/magpie-sched/magpie/sched/counters"

func init() {
	for _, c := range counters.Table {
		kind := KindUint64
		if c.InSeconds() {
			kind = KindFloat64
		}
		magpieDescribe(Description{Name: c.Name, Description: c.Doc, Kind: kind, Cumulative: true})
	}
	for key, c := range counters.Others {
		d := Description{Name: c.Name, Description: c.Doc, Kind: KindFloat64}
		if key != counters.Slice {
			d.Kind, d.Cumulative = KindFloat64Histogram, true
		}
		magpieDescribe(d)
	}
}

// magpieDescribe adds d to the list, which stays sorted by name.
func magpieDescribe(d Description) {
	i := len(allDesc)
	allDesc = append(allDesc, d)
	for ; i > 0 && allDesc[i-1].Name > d.Name; i-- {
		allDesc[i] = allDesc[i-1]
	}
	allDesc[i] = d
}
