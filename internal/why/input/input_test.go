package input

import "testing"

// Traces from before Go 1.22 have another format, with made-up Ps for timers and the poller.
func TestOldGzippedTrace(t *testing.T) {
	r, err := Analyze(t.Context(), []string{"testdata/go1.21.trace.gz"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if r.Trace.CutOff || r.Duration < 1 || r.Procs > 64 || r.Wait <= 0 {
		t.Errorf("got %+v", r)
	}
}
