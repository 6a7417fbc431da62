package exectrace

import (
	"cmp"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// maxParties is the most culprits, and victims, listed for a cause.
const maxParties = 10

// A ledger has an account for each stack, by ID.
type ledger []why.Account

// account returns that of s, which may be nil. It is valid until the next call.
func (l *ledger) account(s *stack.Stack) *why.Account {
	s = cmp.Or(s, unknownStack)
	for len(*l) <= s.ID {
		*l = append(*l, why.Account{})
	}
	(*l)[s.ID].Stack = s
	return &(*l)[s.ID]
}

// parties sums one column of the ledger by function, and in all.
func (l ledger) parties(column func(*why.Account) float64) (parties []why.Party, total float64) {
	type sum struct {
		index    int
		heaviest float64
	}
	parties, sums := []why.Party{}, map[string]*sum{}
	for i := range l {
		wait := column(&l[i]) / 1e9
		if wait <= 0 {
			continue
		}
		s := l[i].Stack
		if sums[s.Function] == nil {
			sums[s.Function] = &sum{index: len(parties)}
			parties = append(parties, why.Party{Function: s.Function})
		}
		sum := sums[s.Function]
		parties[sum.index].Wait += wait
		total += wait
		if wait > sum.heaviest {
			sum.heaviest, parties[sum.index].Stack = wait, s.Frames
		}
	}
	return why.Largest(parties, maxParties, func(p why.Party) (float64, string) { return p.Wait, p.Function }), total
}
