// Package examples runs the programs in examples/ as the README does.
package examples

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func latencyDir(t *testing.T) string {
	rig.NeedLinux(t)
	return filepath.Join(rig.Root(t), "examples", "latency")
}

func TestLatencyPrintsBothColumns(t *testing.T) {
	out := rig.Output(t, rig.Command(t, "", rig.Build(t, latencyDir(t))))
	for _, row := range []string{
		`p99 latency +[\d.]+ ms +[\d.]+ ms +[\d.]+x`,
		`batch work +[1-9]\d* MB/s +[1-9]\d* MB/s +[\d.]+x`,
	} {
		if !regexp.MustCompile(row).MatchString(out) {
			t.Errorf("no row matches %s:\n%s", row, out)
		}
	}
}

func TestLatencyRefusesToPassOffStockAsMagpie(t *testing.T) {
	out, err := rig.Command(t, "", rig.BuildStock(t, latencyDir(t))).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "built without Magpie") {
		t.Errorf("a stock build ended with %v:\n%s", err, out)
	}
}
