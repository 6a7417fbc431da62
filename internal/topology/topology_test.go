package topology

import (
	"runtime"
	"testing"
	"testing/fstest"
)

func TestReadAgreesWithGo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is described")
	}
	if m := Read(); m.Allowed.Count() != runtime.NumCPU() || m.Cores == 0 {
		t.Errorf("%d CPUs in %d cores, but Go sees %d CPUs", m.Allowed.Count(), m.Cores, runtime.NumCPU())
	}
}

func TestReadFS(t *testing.T) {
	m := ReadFS(fstest.MapFS{
		"proc/self/status":              {Data: []byte("Name:\tx\nCpus_allowed_list:\t2-63\n")},
		"proc/self/cgroup":              {Data: []byte("0::/\n")},
		"proc/self/mountinfo":           {Data: []byte("1 2 0:3 / /cg rw - cgroup2 none rw\n")},
		"cg/cpu.max":                    {Data: []byte("50000 100000\n")},
		"sys/devices/system/cpu/online": {Data: []byte("0-4\n")},
	})
	if m.Allowed.Count() != 3 || m.Quota != 50e6 {
		t.Errorf("got %d CPUs and a quota of %d, want the 3 that are online and 50 ms", m.Allowed.Count(), m.Quota)
	}
}
