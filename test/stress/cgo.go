//go:build linux

package main

/*
long sum_by_callback(int n, int nap_us);
long sum_on_new_thread(int n);
*/
import "C"

import "math/rand/v2"

func init() { activities["cgo"] = callC }

// callC has C block and call back, on Go's threads and on threads of its own.
func callC(random *rand.Rand) {
	n, nap := upTo(random, 10), random.IntN(200)
	together(upTo(random, 6), func(i int) {
		if i%2 == 0 {
			expect("sum of callbacks", int(C.sum_by_callback(C.int(n), C.int(nap))), sumBelow(n))
		} else {
			expect("sum of callbacks from a C thread", int(C.sum_on_new_thread(C.int(n))), sumBelow(n))
		}
	})
}

// identity blocks with C frames on its stack.
//
//export identity
func identity(i C.int) C.int {
	reply := make(chan C.int)
	go func() { reply <- i }()
	return <-reply
}
