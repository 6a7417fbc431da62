package workload

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A compiler turns a File into a program.
type compiler struct {
	*File
	procs  int
	params map[string]string

	kinds, channels, mutexes map[string]int32
	declared                 []program.Channel
	steps                    []program.Step // of the kind in hand
	held                     []int32        // its mutexes
	sites                    uint16
	endless                  bool
}

// Compile implements Workload.
func (f *File) Compile(procs int, params map[string]string) (*program.Program, error) {
	c := &compiler{File: f, procs: procs, params: params, kinds: map[string]int32{}, channels: map[string]int32{}, mutexes: map[string]int32{}}
	if _, ok := f.Goroutines["main"]; !ok {
		return nil, errors.New("there is no main under goroutines, to start the others")
	}
	p := new(program.Program)
	var errs [3]error
	p.Warmup, errs[0] = c.setting(f.Warmup, timeUnit())
	p.Duration, errs[1] = c.setting(f.Duration, timeUnit())
	p.Heap, errs[2] = c.setting(f.Heap, sizeUnit())
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for i, name := range sortedKeys(f.Channels) {
		channel, err := c.parseChannel(name, f.Channels[name])
		if err != nil {
			return nil, at(f.Channels[name], err)
		}
		c.channels[name], c.declared = int32(i), append(c.declared, channel)
	}
	others := slices.DeleteFunc(sortedKeys(f.Goroutines), func(name string) bool { return name == "main" })
	names := append([]string{"main"}, others...)
	for i, name := range names {
		c.kinds[name] = int32(i)
	}
	for _, name := range names {
		c.steps = nil
		if err := c.block(f.Goroutines[name], 0); err != nil {
			return nil, err
		}
		p.Kinds = append(p.Kinds, program.NewKind(name, c.steps))
	}
	if c.endless && p.Duration == 0 {
		return nil, errors.New("something repeats forever, so the workload needs a line such as \"duration: 1s\"")
	}
	p.Channels, p.Mutexes = c.declared, len(c.mutexes)
	return p, nil
}

func at(node yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", node.Line, err)
}

// text returns a scalar with its parameters filled in.
func (c *compiler) text(node yaml.Node) (text string, err error) {
	if node.Kind != yaml.ScalarNode {
		return "", errors.New("expected a plain value here")
	}
	text = os.Expand(node.Value, func(name string) string {
		value, ok := c.Defaults[name]
		if !ok {
			err = fmt.Errorf("$%s is not under params", name)
		}
		value = cmp.Or(c.params[name], value)
		const longest = 64 // or a small file could expand to a huge one
		if len(value) > longest {
			err, value = fmt.Errorf("the value of $%s is over %d bytes", name, longest), ""
		}
		return value
	})
	return strings.Join(strings.Fields(text), " "), err
}

// setting reads a value that may be left out.
func (c *compiler) setting(node yaml.Node, u unit) (value int64, err error) {
	if node.IsZero() {
		return 0, nil
	}
	text, err := c.text(node)
	if err == nil {
		value, err = u.value(text, c.procs)
	}
	return value, at(node, err)
}

// parseChannel reads "CAPACITY [of SIZE]", where CAPACITY may be "unbounded".
func (c *compiler) parseChannel(name string, node yaml.Node) (program.Channel, error) {
	channel := program.Channel{Name: name, Capacity: program.Unbounded}
	text, err := c.text(node)
	capacity, itemSize, hasItemSize := strings.Cut(text, " of ")
	if err == nil && capacity != "unbounded" {
		channel.Capacity, err = ParseCount(capacity, c.procs)
	}
	if err == nil && hasItemSize {
		channel.ItemSize, err = sizeUnit().value(itemSize, c.procs)
	}
	return channel, err
}

// block compiles a list of steps, within so many repeats.
func (c *compiler) block(list yaml.Node, nesting int) error {
	if list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		return at(list, errors.New("expected a list of steps, each on a line that starts with -"))
	}
	for _, item := range list.Content {
		var err error
		if item.Kind == yaml.MappingNode && len(item.Content) == 2 {
			err = c.compound(*item.Content[0], *item.Content[1], nesting)
		} else {
			err = at(*item, c.simple(*item))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compound compiles a step that has steps within it.
func (c *compiler) compound(head, body yaml.Node, nesting int) error {
	text, err := c.text(head)
	if err != nil {
		return at(head, err)
	}
	switch verb, rest, _ := strings.Cut(text, " "); {
	case verb == "lock" && rest != "":
		mutex, known := c.mutexes[rest]
		if !known {
			mutex = int32(len(c.mutexes))
			c.mutexes[rest] = mutex
		}
		if slices.Contains(c.held, mutex) {
			return at(head, fmt.Errorf("%q is already locked here", rest))
		}
		c.held = append(c.held, mutex)
		c.add(program.Step{Op: program.Lock, Target: mutex})
		err = c.block(body, nesting)
		c.add(program.Step{Op: program.Unlock, Target: mutex})
		c.held = c.held[:len(c.held)-1]
		return err
	case verb == "retain":
		size, err := sizeUnit().value(rest, c.procs)
		if err != nil {
			return at(head, err)
		}
		c.add(program.Step{Op: program.Retain, Amount: program.Amount{Mean: size}})
		err = c.block(body, nesting)
		c.add(program.Step{Op: program.Retain, Amount: program.Amount{Mean: -size}})
		return err
	case verb != "repeat":
		return at(head, fmt.Errorf("only \"repeat COUNT\", \"lock NAME\" and \"retain SIZE\" take a colon, not %q", text))
	case nesting == program.MaxNesting-1: // a go step takes the last level
		return at(head, fmt.Errorf("repeats nest at most %d deep", nesting))
	default:
		return c.compileLoop(head, rest, body, nesting+1)
	}
}

// compileLoop compiles "COUNT [while CHANNEL]", where COUNT may be "forever".
func (c *compiler) compileLoop(head yaml.Node, text string, body yaml.Node, nesting int) (err error) {
	count, channel, conditional := strings.Cut(text, " while ")
	times := program.Amount{Mean: program.Forever}
	if count == "forever" {
		c.endless = true
	} else if times, err = countUnit().amount(count, c.procs); err != nil {
		return at(head, err)
	}
	return c.repeat(times, func() error {
		if conditional {
			if err := c.channelStep(program.While, channel); err != nil {
				return at(head, err)
			}
		}
		return c.block(body, nesting)
	})
}

func (c *compiler) repeat(times program.Amount, body func() error) error {
	start := len(c.steps)
	c.add(program.Step{Op: program.Repeat, Amount: times})
	err := body()
	c.add(program.Step{Op: program.Again, Target: int32(start + 1)})
	c.steps[start].Target = int32(len(c.steps))
	return err
}

func (c *compiler) add(step program.Step) {
	c.sites = c.sites%(program.MaxSite-1) + 1
	step.Site = c.sites
	c.steps = append(c.steps, step)
}
