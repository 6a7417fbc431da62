package gocmd

import (
	"fmt"
	"slices"
	"strings"
)

// bakeFlag is the one flag that Magpie adds to go's. Its value is the settings to compile in.
const bakeFlag = "bake"

// valueFlags are the flags of go's that take the next argument as their value.
var valueFlags = strings.Fields(`
	C asmflags buildmode compiler covermode coverpkg debug-actiongraph debug-runtime-trace debug-trace
	exec gccgoflags gcflags installsuffix ldflags mod modfile o overlay p pgo pkgdir tags toolexec vettool

	bench benchtime blockprofile blockprofilerate count coverprofile cpu cpuprofile fuzz fuzzminimizetime
	fuzztime list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir parallel run
	shuffle skip timeout trace vet`)

// A commandLine is the arguments of a go command, sorted by what becomes of them.
type commandLine struct {
	chdir    []string          // a leading -C, which go wants first
	taken    map[string]string // -toolexec and -bake, which go must not see
	compiler string
	rest     []string
}

func parseCommandLine(verb string, args []string) (commandLine, error) {
	line := commandLine{taken: make(map[string]string)}
	for len(args) > 0 {
		name, value, hasValue := parseFlag(args[0])
		// Only go test looks for flags after the first package.
		if args[0] == "--" || verb == "test" && name == "args" || verb != "test" && name == "" {
			break
		}
		width := 1
		if !hasValue && (name == bakeFlag || slices.Contains(valueFlags, strings.TrimPrefix(name, "test."))) {
			if len(args) == 1 {
				return line, fmt.Errorf("flag -%s needs a value", name)
			}
			width, value = 2, args[1]
		}
		switch {
		case name == "toolexec" || name == bakeFlag:
			line.taken[name] = value
		case name == "C" && line.chdir == nil && line.rest == nil:
			line.chdir = args[:width]
		default:
			line.rest = append(line.rest, args[:width]...)
		}
		if name == "compiler" {
			line.compiler = value
		}
		args = args[width:]
	}
	line.rest = append(line.rest, args...)
	return line, nil
}

// parseFlag splits -name=value or --name=value. The name is empty if arg is no flag.
func parseFlag(arg string) (name, value string, hasValue bool) {
	arg, isFlag := strings.CutPrefix(arg, "-")
	if !isFlag {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(arg, "-"), "=")
}

// lastValue returns the value that GOFLAGS gives a flag.
func lastValue(goflags []string, flag string) string {
	for _, arg := range slices.Backward(goflags) {
		if name, value, _ := parseFlag(arg); name == flag {
			return value
		}
	}
	return ""
}
