package explore

import (
	"fmt"
	"iter"
)

// A coroutine runs one thread after another, which keeps its grown stack.
type coroutine struct {
	thread    *Thread // nil between threads
	isAborted bool
	err       error

	next  func() (struct{}, bool)
	yield func(struct{}) bool
	stop  func()
}

// aborted is the panic that unwinds a thread whose run is discarded.
type aborted struct{}

func newCoroutine() *coroutine {
	c := new(coroutine)
	c.next, c.stop = iter.Pull(func(yield func(struct{}) bool) {
		for c.yield = yield; yield(struct{}{}); {
			c.runThread()
		}
	})
	c.next()
	return c
}

func (c *coroutine) runThread() {
	defer func() {
		switch value := recover().(type) {
		case nil, aborted:
		case error:
			c.err = fmt.Errorf("%w in %s: %w", ErrPanic, c.thread.name, value)
		default:
			c.err = fmt.Errorf("%w in %s: %v", ErrPanic, c.thread.name, value)
		}
		c.thread = nil
	}()
	c.thread.body()
}

func (c *coroutine) suspend() {
	if c.yield(struct{}{}); c.isAborted {
		panic(aborted{})
	}
}

// abort unwinds the thread, if there is one.
func (c *coroutine) abort() {
	if c.isAborted = true; c.thread != nil {
		c.next()
	}
	c.isAborted, c.err = false, nil
}
