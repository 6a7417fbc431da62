package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// bestSetting returns the fastest of the workloads below r's name in binary.
// The search is slow, so its answer is kept for the same binary and CPUs.
func bestSetting(binary string, r run) (string, error) {
	code, err := os.ReadFile(binary)
	if err != nil {
		return "", err
	}
	memo := fmt.Sprintf("%s.best-%.8x", binary, sha256.Sum256(fmt.Append(code, r, runtime.NumCPU())))
	best, err := os.ReadFile(memo)
	if os.IsNotExist(err) {
		log.Printf("searching for the best setting of %s", r.workload)
		var name string
		if name, err = search(binary, r); err != nil {
			return "", err
		}
		best = []byte(name)
		err = os.WriteFile(memo, best, 0o600)
	}
	log.Printf("the best setting is %s", best)
	return string(best), err
}

// search times each setting once, then the better third again, and so on.
func search(binary string, r run) (string, error) {
	names, err := listWorkloads(r.cpus.Subject(binary))
	if err != nil {
		return "", err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, r.workload+"/") })
	if len(names) == 0 {
		return "", fmt.Errorf("%s has no setting for %s", binary, r.workload)
	}
	total := map[string]float64{}
	for len(names) > 1 {
		for _, name := range names {
			result, err := trial{args: r.cpus.Subject(binary, name)}.execute()
			if err != nil {
				return "", err
			}
			total[name] += result["wall_ms"]
		}
		slices.SortFunc(names, func(a, b string) int { return cmp.Compare(total[a], total[b]) })
		names = names[:(len(names)+2)/3]
	}
	return names[0], nil
}

func listWorkloads(command []string) ([]string, error) {
	out, err := exec.Command(command[0], append(command[1:], "-list")...).Output()
	return strings.Fields(string(out)), err
}
