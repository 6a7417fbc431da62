// Inquota runs a command in a new cgroup with a CPU quota. It needs root.
//
//	inquota CPUS COMMAND...
//
// The command finds its cgroup's folder in $QUOTA_CGROUP. A process that it
// starts can leave the quota by writing its id to $QUOTA_EXIT. The exit status
// is 125 if no such cgroup can be made here.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/magpie-sched/magpie/internal/topology"
)

const (
	periodMicroseconds = 100_000 // the kernel's default, and Kubernetes's
	unavailable        = 125
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: inquota CPUS COMMAND...")
	}
	cpus, err := strconv.ParseFloat(os.Args[1], 64)
	if err != nil {
		log.Fatal(err)
	}
	own := &topology.Read().Cgroup
	dir, err := makeCgroup(string(own.Dir()), own.Version, int(cpus*periodMicroseconds))
	if err != nil {
		log.Printf("needs a cgroup with a CPU quota: %v", err)
		os.Exit(unavailable)
	}
	// The shell joins before the command starts, which reads its quota then.
	cmd := exec.Command("sh", append([]string{"-c", `echo $$ >"$QUOTA_CGROUP/cgroup.procs" && exec "$@"`, "sh"}, os.Args[2:]...)...)
	cmd.Env = append(os.Environ(), "QUOTA_CGROUP="+dir, "QUOTA_EXIT="+filepath.Join(string(own.Dir()), "cgroup.procs"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := errors.Join(cmd.Run(), os.Remove(dir)); err != nil {
		log.Fatal(err)
	}
}

func makeCgroup(own string, version, quota int) (dir string, err error) {
	parent, file, limit := own, "cpu.cfs_quota_us", fmt.Sprint(quota)
	switch version {
	case 0:
		return "", errors.New("no CPU controller is mounted")
	case 2:
		file, limit = "cpu.max", fmt.Sprint(quota, periodMicroseconds)
		// Only the root may hold both processes and controlled children.
		if _, err := os.Stat(filepath.Join(filepath.Dir(own), "cgroup.procs")); err == nil {
			parent = filepath.Dir(own)
		}
		if err := os.WriteFile(filepath.Join(parent, "cgroup.subtree_control"), []byte("+cpu"), 0); err != nil {
			return "", err
		}
	}
	if dir, err = os.MkdirTemp(parent, "magpie-quota"); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, file), []byte(limit), 0); err != nil {
		return "", errors.Join(err, os.Remove(dir))
	}
	return dir, nil
}
