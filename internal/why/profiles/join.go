package profiles

import (
	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// Join adds p to the report of a trace. Each culprit and victim gains its time
// in p, and each use of time in p gains the waiting that its function caused.
func (p *Profile) Join(r *why.Report) {
	joined := why.Profile{Kind: p.Kind}
	joined.Uses, joined.Total = p.uses()
	for i := range joined.Uses {
		blame(&joined.Uses[i], r)
	}
	r.Profiles = append(r.Profiles, joined)

	for _, b := range r.Causes {
		for _, parties := range [][]why.Party{b.Culprits, b.Victims} {
			for i := range parties {
				p.credit(&parties[i])
			}
		}
	}
}

func (p *Profile) credit(party *why.Party) {
	for _, s := range p.samples {
		if stack.Calls(s.frames, party.Function) {
			if party.Profiled == nil {
				party.Profiled = map[string]float64{}
			}
			party.Profiled[p.Kind] += s.seconds
		}
	}
}

func blame(use *why.Use, r *why.Report) {
	var caused why.Shares
	for i := range r.Trace.Accounts {
		if account := &r.Trace.Accounts[i]; stack.Calls(account.Stack.Frames, use.Function) {
			caused.Add(&account.Caused, 1e-9)
		}
	}
	use.Caused = caused.Total()
	most := 0.0
	for _, b := range r.Causes {
		if caused[b.Cause] > most && len(b.Victims) > 0 {
			most, use.Victim = caused[b.Cause], b.Victims[0].Function
		}
	}
}
