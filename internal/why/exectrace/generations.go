package exectrace

import (
	"bufio"
	"encoding/binary"
	"io"
)

// The types of batch, from internal/trace/tracev2.
const (
	eventBatch        = 1
	experimentalBatch = 49
)

// A splitter reads a trace of Go 1.22 or later up to the end of each generation.
//
// The trace reader keeps one generation in memory while it loads the next. But a
// trace may begin with any generation, as a flight recorder's snapshot does, so
// a new reader for each needs half as much.
type splitter struct {
	r          *bufio.Reader
	left       uint64 // of the current batch
	generation uint64 // zero before its first batch
	more       bool   // another generation follows the one that has ended
}

// next moves on to the following generation, if there is one.
func (s *splitter) next() (ok bool) {
	ok, s.more, s.generation = s.more, false, 0
	return ok
}

func (s *splitter) Read(p []byte) (int, error) {
	if s.left == 0 {
		head, err := s.r.Peek(2 + 4*binary.MaxVarintLen64)
		if len(head) == 0 {
			return 0, err
		}
		generation, length := batchHeader(head)
		if generation != 0 && s.generation != 0 && generation != s.generation {
			s.more = true
			return 0, io.EOF
		}
		s.generation, s.left = max(s.generation, generation), length
	}
	n, err := s.r.Read(p[:min(uint64(len(p)), s.left)])
	s.left -= uint64(n)
	return n, err
}

// batchHeader returns the generation and whole length of the batch that head
// begins. Anything else, such as the mark at a generation's end, passes a byte
// at a time for the trace reader to judge.
func batchHeader(head []byte) (generation, length uint64) {
	at := 1
	if head[0] == experimentalBatch {
		at = 2
	} else if head[0] != eventBatch {
		return 0, 1
	}
	var fields [4]uint64 // generation, thread, time, size
	for i := range fields {
		var n int
		if fields[i], n = binary.Uvarint(head[min(at, len(head)):]); n <= 0 {
			return 0, 1
		}
		at += n
	}
	return fields[0], uint64(at) + min(fields[3], 1<<32)
}
