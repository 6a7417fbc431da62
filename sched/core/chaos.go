package core

import (
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

func (p *P) seedChaos() {
	if seed := p.s.settings.Of[settings.Chaos]; seed != 0 {
		p.chaosState = MixHash(uint64(seed), uintptr(p.index)) | 1
	}
}

// ShouldInvert reports whether to invert a decision. Under the chaos setting it
// does so one time in eight.
func (p *P) ShouldInvert() bool {
	if p.chaosState == 0 {
		return false
	}
	p.chaosState *= 0xd1342543de82ef95 // odd, so the state is never zero
	return p.chaosState>>61 == 0
}

// shouldShuffle reports whether to bypass the next slot.
func (p *P) shouldShuffle(t host.Thread) bool { return t.ShouldShuffle() || p.ShouldInvert() }
