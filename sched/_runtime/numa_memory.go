package runtime

import (
	"internal/runtime/atomic"

	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/topology"
)

// Left alone, Linux puts a page where it is first touched, and a huge page
// takes with it the blocks of three other Ps. So the heap's addresses are given
// a preferred node as they come into use. No thread's memory policy changes,
// which leaves nothing for a child process to inherit.

// magpiePlacesMemory is set under numa, unless the process was started with a
// memory policy of its own or the kernel has refused.
var magpiePlacesMemory atomic.Bool

// magpieClaims keeps changes of claims in the order in which the kernel hears
// of them. It is a leaf lock.
var magpieClaims mutex

// magpieArena is the last field of heapArena.
type magpieArena struct {
	placed atomic.Bool // it counts towards topology.PlacedMemory
	claims [heapArenaBytes / topology.MemoryBlock]atomic.Uint8
}

var magpiePlacedArenas atomic.Int32

// magpiePlaceSpan makes a span that has pages yet to be touched prefer the
// calling thread's node.
func magpiePlaceSpan(base, size uintptr) {
	pin := getg().m.magpie.pin
	if !pin.held || !magpieGetMachine().Nodes()[pin.node].Memory {
		return
	}
	// Only the blocks at its ends can be shared with other spans.
	start, end := topology.AlignToBlocks(base, size)
	if start < base {
		magpieClaimBlocks(start, start+topology.MemoryBlock, pin.node, false)
		start += topology.MemoryBlock
	}
	if start < end && base+size < end {
		end -= topology.MemoryBlock
		magpieClaimBlocks(end, end+topology.MemoryBlock, pin.node, false)
	}
	magpieClaimBlocks(start, end, pin.node, true)
}

// magpieClaimBlocks acts for a node on whole blocks, or on a part of one.
func magpieClaimBlocks(start, end uintptr, node uint16, whole bool) {
	own := topology.NewClaim(node)
	if magpieFindClaimsEnd(start, end, own, whole) == start {
		return
	}
	lock(&magpieClaims)
	if end = magpieFindClaimsEnd(start, end, own, whole); end > start {
		next := topology.Claim(magpieGetClaim(start).Load()).Merge(own, whole)
		id := magpieGetMachine().Nodes()[node].ID
		if next == topology.Contested {
			id = -1
		}
		if !magpiePreferNode(start, end-start, id) {
			magpieAddCount(counters.RefusedPlacements, 1)
			magpiePlacesMemory.Store(false)
		} else if next == own {
			magpieAddCount(counters.PlacedBytes, int64(end-start))
		}
		// Not before the kernel knows: a thread that finds its claim in place goes on
		// to touch the block, and would bring in a huge page over three others.
		for block := start; block < end; block += topology.MemoryBlock {
			magpieGetClaim(block).Store(uint8(next))
		}
	}
	unlock(&magpieClaims)
}

// magpieFindClaimsEnd returns the end of the last block whose claim would change,
// or start if there is none.
func magpieFindClaimsEnd(start, end uintptr, own topology.Claim, whole bool) uintptr {
	last := start
	for block := start; block < end; block += topology.MemoryBlock {
		claim := magpieGetClaim(block)
		if claim == nil {
			break
		}
		if was := topology.Claim(claim.Load()); was.Merge(own, whole) != was {
			last = block + topology.MemoryBlock
		}
	}
	return last
}

// magpieGetClaim returns nil for a block beyond the memory that may be placed.
func magpieGetClaim(block uintptr) *atomic.Uint8 {
	const most = topology.PlacedMemory / heapArenaBytes
	index := arenaIndex(block)
	arena := &mheap_.arenas[index.l1()][index.l2()].magpie
	if !arena.placed.Load() {
		if magpiePlacedArenas.Load() >= most || magpiePlacedArenas.Add(1) > most {
			return nil
		}
		arena.placed.Store(true)
	}
	return &arena.claims[block%heapArenaBytes/topology.MemoryBlock]
}
