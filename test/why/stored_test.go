package why_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

var update = flag.Bool("update", false, "record the traces in testdata/traces again; needs an idle machine")

// getStoredTrace returns the path of a trace of shape from an idle machine. On a
// busy one, the kernel delays threads and so adds waiting of other causes. Tests of
// a verdict or of the order of causes therefore read a stored trace.
func getStoredTrace(t *testing.T, shape string) string {
	t.Helper()
	path := filepath.Join("testdata", "traces", shape+".gz")
	if *update {
		storeTrace(t, shape, path)
	}
	rig.DependOn(t, filepath.Dir(path))
	return path
}

func storeTrace(t *testing.T, shape, path string) {
	rawPath := filepath.Join(t.TempDir(), "trace")
	duration := "400ms"
	if strings.HasPrefix(shape, "locked-") { // These write 2 MB a second, compressed.
		duration = "60ms"
	}
	cmd := rig.Command(t, "", rig.BuildStock(t, plantedDir, "-trimpath"), "-for", duration, "-trace", rawPath, shape)
	// A new generation starts after 250 ms, so that a trace of 400 ms has two.
	cmd.Env = append(cmd.Env, "GOMAXPROCS=2", "GODEBUG=traceadvanceperiod=250000000")
	rig.Output(t, cmd)
	raw, readErr := os.ReadFile(rawPath)
	var compressed bytes.Buffer
	compressor := gzip.NewWriter(&compressed)
	_, writeErr := compressor.Write(raw)
	if err := errors.Join(readErr, writeErr, compressor.Close(), os.WriteFile(path, compressed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// decompressTrace returns the path of an uncompressed copy, which go tool trace needs.
func decompressTrace(t *testing.T, path string) string {
	t.Helper()
	rawPath := filepath.Join(t.TempDir(), "trace")
	rig.Output(t, rig.Command(t, "", "sh", "-c", `gzip -dc "$0" >"$1"`, path, rawPath))
	return rawPath
}
