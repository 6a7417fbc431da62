package measure

import (
	"os"
	"strings"
)

// A Layout says which CPUs the measured process has.
type Layout string

// The layouts.
const (
	AllCPUs Layout = "all" // shared with the client, if there is one
	OneCPU  Layout = "one" // the client has the others
)

// Quota returns the CPU quota of a layout such as "q0.5": all the CPUs, under a
// cgroup's quota that the client is outside of.
func (l Layout) Quota() (cpus string, limited bool) { return strings.CutPrefix(string(l), "q") }

// CurrentLayout returns the layout that the runner asked for.
func CurrentLayout() Layout { return Layout(os.Getenv(CPUsEnv)) }

// Subject returns a command line that runs args where the measured process belongs.
func (l Layout) Subject(args ...string) []string { return l.pin("0", args) }

// Client returns a command line that runs args where the load generator belongs.
func (l Layout) Client(args ...string) []string { return l.pin("1-1023", args) }

func (l Layout) pin(cpus string, args []string) []string {
	if l != OneCPU {
		return args
	}
	return append([]string{"taskset", "-c", cpus}, args...)
}
