package core

import "github.com/magpie-sched/magpie/sched/host"

// A site indexes a table of predictors, and is never zero.
type site uint16

const siteBits = 12

// MixHash extends hash with a word. The high bits of the result are the best.
func MixHash(hash uint64, word uintptr) uint64 { return (hash + uint64(word)) * 0x9e3779b97f4a7c15 }

// toSite takes the host's hash of a call site.
func toSite(siteHash uintptr) site { return max(1, site(MixHash(0, siteHash)>>(64-siteBits))) }

// predictors are shared without locks. A collision or a lost update makes a worse
// prediction, whose cost is bounded and which later evidence corrects.
type predictors struct {
	handOffs  predictorTable // the P reaches what is woken here before another thread could
	tinyRuns  predictorTable // what is started here exits within tinyRun
	shortRuns predictorTable // what is started here first stops within a short slice
	blocking  predictorTable // the syscall here blocks its thread
	growth    predictorTable // by entry point: some of these goroutines grow their stacks
	stacks    predictorTable // what is started here grows its stack
	orders    predictorTable // and ends with a stack of this order
}

// A predictorTable has a saturating counter of 8 bits for each site.
type predictorTable [1 << siteBits / 8]host.Word

const (
	confidentScore = 4
	maxScore       = 2 * confidentScore
)

func (table *predictorTable) get(t host.Thread, at site) int {
	return int(int8(table[at/8%site(len(table))].Load(t) >> (at % 8 * 8)))
}

func (table *predictorTable) isConfident(t host.Thread, at site) bool {
	return table.get(t, at) >= confidentScore
}

// set writes only a change, so that every CPU can cache a settled table.
func (table *predictorTable) set(t host.Thread, at site, value int) {
	word, shift := &table[at/8%site(len(table))], at%8*8
	old := word.Load(t)
	if updated := old&^(0xff<<shift) | int64(uint8(value))<<shift; updated != old {
		word.StoreRelaxed(t, updated)
	}
}

// update adds evidence to a score, which stays from minScore to maxScore.
func (table *predictorTable) update(t host.Thread, at site, evidence, minScore int) {
	old := table.get(t, at)
	if score := max(minScore, min(old+evidence, maxScore)); score != old {
		table.set(t, at, score)
	}
}
