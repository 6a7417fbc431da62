package topology

import (
	"strings"
	"testing"
)

const (
	membership = "/proc/self/cgroup"
	mountinfo  = "/proc/self/mountinfo"
	mountV2    = "30 20 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw"
	mountsV1   = "31 20 0:27 / /set rw - cgroup cgroup rw,cpuset\n32 20 0:28 / /cpu rw - cgroup cgroup rw,cpu,cpuacct"
)

func TestQuota(t *testing.T) {
	v2 := func(path string, files ...string) tree {
		return tree{}.with(membership, "0::"+path, mountinfo, mountV2).with(files...)
	}
	const half = "50000 100000"
	long := strings.Repeat("x", 5*maxPath)
	for _, test := range []struct {
		name          string
		tree          tree
		quota, period int64
	}{
		{"no /proc", tree{}, 0, 0},
		{"unlimited", v2("/a", "/cg/a/cpu.max", "max 100000"), 0, 0},
		{"leaf", v2("/a/b", "/cg/a/b/cpu.max", half, "/cg/a/cpu.max", "200000 100000"), 50e6, 100e6},
		{"tighter parent, by ratio", v2("/a/b", "/cg/a/b/cpu.max", "9000 10000", "/cg/a/cpu.max", half), 50e6, 100e6},
		{"leaf without the controller", v2("/a/b", "/cg/a/cpu.max", half), 50e6, 100e6},
		{"namespace", v2("/", "/cg/cpu.max", half), 50e6, 100e6},
		{"outside the namespace", v2("/../a", "/cg/cpu.max", half), 0, 0},
		{"above the mount", v2("/a", "/cpu.max", half), 0, 0},
		{"mounted from its own root", v2("/pod/a", mountinfo, "1 2 0:3 /pod/a /cg rw - cgroup2 none rw", "/cg/cpu.max", half), 50e6, 100e6},
		{"another's root", v2("/pod/ab", mountinfo, "1 2 0:3 /pod/a /cg rw - cgroup2 none rw", "/cg/cpu.max", half), 0, 0},
		{"widest mount", v2("/a/b", mountinfo, mountV2+"\n1 2 0:3 /a/b /own rw - cgroup2 none rw", "/cg/a/cpu.max", half), 50e6, 100e6},
		{"odd names", v2("/a:b c", mountinfo, `1 2 0:3 / /c\040g rw - cgroup2 none rw`, "/c g/a:b c/cpu.max", half), 50e6, 100e6},
		{"after a long line", v2("/", mountinfo, long+"\n"+mountV2, "/cg/cpu.max", half), 50e6, 100e6},
		{"end of a long line", v2("/", mountinfo, long+mountV2, "/cg/cpu.max", half), 0, 0},
		{"long path", v2("/"+long[:maxPath-6], "/cg/cpu.max", half), 50e6, 100e6},
		{"failed read", v2("/", "/cg/cpu.max", "50000 10"+ioError), 0, 0},
		{"overflow", v2("/", "/cg/cpu.max", "99999999999999999999 100000"), 0, 0},
		{"no period", v2("/", "/cg/cpu.max", "50000 0"), 0, 0},
		{"v1 beside v2", tree{}.with(membership, "0::/\n3:cpuset:/x\n2:cpu,cpuacct:/a/b", mountinfo, mountsV1+"\n"+mountV2,
			"/cg/cpu.max", half, "/cpu/a/b/cpu.cfs_quota_us", "-1", "/cpu/a/b/cpu.cfs_period_us", "100000",
			"/cpu/a/cpu.cfs_quota_us", "30000", "/cpu/a/cpu.cfs_period_us", "20000"), 30e6, 20e6},
	} {
		if m := test.tree.read(t); m.Quota != test.quota || m.Period != test.period {
			t.Errorf("%s: got %d in %d, want %d in %d", test.name, m.Quota, m.Period, test.quota, test.period)
		}
	}
}
