package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A verb starts a step that takes an amount, or nothing.
type verb struct {
	name   string
	op     program.Op
	unit   func() unit
	starts bool
}

var verbs = []verb{
	{"cpu", program.CPU, timeUnit, false},
	{"spin", program.Spin, timeUnit, false},
	{"sleep", program.Sleep, timeUnit, false},
	{"timer", program.Sleep, timeUnit, true},
	{"net", program.Net, timeUnit, false},
	{"request", program.Request, timeUnit, true},
	{"syscall", program.Syscall, timeUnit, false},
	{"cgo", program.Cgo, timeUnit, false},
	{"alloc", program.Alloc, sizeUnit, false},
	{"stack", program.Stack, stackUnit, false},
	{"touch", program.Touch, countUnit, false},
	{name: "wait", op: program.Wait},
	{name: "reply", op: program.Reply},
	{name: "yield", op: program.Yield},
	{name: "gc", op: program.Collect},
	{name: "lockthread", op: program.LockThread},
	{name: "background", op: program.Background},
	{name: "begin", op: program.Begin},
	{name: "done", op: program.Done},
	{name: "count", op: program.Count},
}

func stackUnit() unit {
	u := sizeUnit()
	u.most, u.mostText = 16<<20, "16MiB"
	return u
}

// simple compiles a step of one line.
func (c *compiler) simple(node yaml.Node) error {
	text, err := c.text(node)
	if err != nil {
		return err
	}
	name, rest, _ := strings.Cut(text, " ")
	switch name {
	case "go":
		return c.goStatement(rest)
	case "send":
		return c.channelStep(program.Send, rest)
	case "recv":
		return c.channelStep(program.Recv, rest)
	case "call":
		return c.compileCall(rest)
	case "repeat", "lock", "retain":
		return fmt.Errorf("%q needs a colon, and a list of steps after it", text)
	}
	i := slices.IndexFunc(verbs, func(v verb) bool { return v.name == name })
	if i < 0 {
		names := "go, send, recv, call, repeat, lock, retain"
		for _, v := range verbs {
			names += ", " + v.name
		}
		return fmt.Errorf("%q is not a step: there are %s", name, names)
	}
	step := program.Step{Op: verbs[i].op, Starts: verbs[i].starts}
	if verbs[i].unit != nil {
		step.Amount, err = verbs[i].unit().amount(rest, c.procs)
	} else if rest != "" {
		err = fmt.Errorf("%s takes nothing after it", name)
	}
	if err == nil && step.Op == program.Request && step.Mean == 0 {
		err = fmt.Errorf("the time between requests must be over zero")
	}
	c.add(step)
	return err
}

func (c *compiler) channelStep(op program.Op, name string) error {
	channel, ok := c.channels[name]
	if !ok {
		return fmt.Errorf("%q is not under channels", name)
	}
	c.add(program.Step{Op: op, Target: channel})
	return nil
}

// maxCallCapacity bounds the buffer that the runner allocates for reply addresses.
const maxCallCapacity = 1 << 20

func (c *compiler) compileCall(name string) error {
	if err := c.channelStep(program.Call, name); err != nil {
		return err
	}
	channel := &c.declared[c.channels[name]]
	if channel.Capacity > maxCallCapacity {
		return fmt.Errorf("call needs a channel with a capacity of at most %d, which %q exceeds", maxCallCapacity, name)
	}
	channel.HasCalls = true
	c.add(program.Step{Op: program.AwaitReply})
	return nil
}

// goStatement compiles "KIND [COUNT] [depth N]".
func (c *compiler) goStatement(text string) error {
	text, depth, limited := strings.Cut(text, " depth ")
	name, count, _ := strings.Cut(text, " ")
	kind, ok := c.kinds[name]
	if !ok {
		return fmt.Errorf("%q is not under goroutines", name)
	}
	step := program.Step{Op: program.Go, Target: kind}
	times, err := countUnit().amount(cmp.Or(count, "1"), c.procs)
	if err == nil && limited {
		u := countUnit()
		u.most, u.mostText = 60000, "60000"
		if step.Mean, err = u.value(depth, c.procs); step.Mean == 0 {
			times = program.Amount{}
		}
	}
	if err != nil {
		return err
	}
	return c.repeat(times, func() error { c.add(step); return nil })
}
