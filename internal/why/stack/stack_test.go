package stack

import (
	"strings"
	"testing"
)

func TestName(t *testing.T) {
	for calls, want := range map[string]string{
		"": Unknown,
		"runtime.asyncPreempt crypto/sha256.block main.hash main.main": "main.hash",
		"sync.(*Mutex).Lock go.uber.org/zap.(*Logger).Info main.main":  "go.uber.org/zap.(*Logger).Info",
		"slices.Sort[go.shape.struct{a/b.T}] shop/cart.Total":          "shop/cart.Total",
		"runtime.cgocall main._Cfunc_sleep main.nap":                   "main.nap",
		"net.(*conn).Read net/http.(*conn).serve runtime.goexit":       "net/http.(*conn).serve",
	} {
		var frames []Frame
		for function := range strings.FieldsSeq(calls) {
			frames = append(frames, Frame{Function: function})
		}
		if got := Name(frames); got != want {
			t.Errorf("Name(%s) = %s, want %s", calls, got, want)
		}
	}
}
