package measure

import (
	"os"
	"path/filepath"
	"strconv"
)

// These variables come from test/inquota, which runs the layouts with a quota.

// leaveQuota takes the load generator out of the measured process's quota.
func leaveQuota() {
	if exit := os.Getenv("QUOTA_EXIT"); exit != "" {
		Check(os.WriteFile(exit, []byte(strconv.Itoa(os.Getpid())), 0))
	}
}

// countThrottling records in how many periods the kernel has frozen this process.
func countThrottling(r Result) {
	if cgroup := os.Getenv("QUOTA_CGROUP"); cgroup != "" {
		r["throttled"] = figureIn(filepath.Join(cgroup, "cpu.stat"), "nr_throttled")
	}
}
