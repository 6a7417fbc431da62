//go:build linux

// Package watch tests magpie watch as it is run: on real processes, all of which
// the tests start themselves, and with real servers on loopback.
package watch

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// waitUntil counts its tries, not the time, so that a pause of the whole machine
// fails nothing.
func waitUntil(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for range 1200 {
		if holds() {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatalf("gave up waiting until %s", what)
}

func needRoot(t testing.TB) {
	if os.Geteuid() != 0 {
		rig.Unavailable(t, "needs root")
	}
}

// A child is a running subject.
type child struct {
	*exec.Cmd
	t   testing.TB
	in  io.WriteCloser
	out *bufio.Reader
}

// start runs a command line that ends in a subject, and waits until that runs.
func start(t testing.TB, words ...string) *child {
	c := &child{Cmd: exec.Command(words[0], words[1:]...), t: t}
	c.Stderr = os.Stderr
	out, err := c.StdoutPipe()
	check(t, err)
	c.in, err = c.StdinPipe()
	check(t, err)
	c.out = bufio.NewReader(out)
	check(t, c.Start())
	t.Cleanup(c.stop)
	c.tell("")
	return c
}

func (c *child) pid() string { return strconv.Itoa(c.Process.Pid) }

// tell sends a line, and returns the throughput since the last.
func (c *child) tell(line string) (throughput float64) {
	fmt.Fprintln(c.in, line)
	_, err := fmt.Fscanln(c.out, &throughput)
	check(c.t, err)
	return throughput
}

func (c *child) stop() {
	c.in.Close()
	_ = c.Wait() // it may have been stopped already
}

// A watcher is a running magpie watch.
type watcher struct {
	*exec.Cmd
	t       testing.TB
	logFile string
	address string
}

// watch starts one on the given processes.
func watch(t testing.TB, children []*child, flags ...string) *watcher {
	words := []string{rig.Magpie(t), "watch", "--interval=100ms"}
	for _, c := range children {
		words = append(words, "--pid="+c.pid())
	}
	return launch(t, slices.Concat(words, flags)...)
}

// launch runs a command line that ends in magpie watch, on a free port.
func launch(t testing.TB, words ...string) *watcher {
	w := &watcher{Cmd: exec.Command(words[0], append(words[1:], "--listen=127.0.0.1:0")...), t: t, logFile: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(w.logFile)
	check(t, err)
	defer log.Close()
	// It inherits no webhook from whoever runs the tests.
	w.Env, w.Stderr, w.SysProcAttr = []string{"PATH=" + os.Getenv("PATH")}, log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(t, w.Start())
	t.Cleanup(func() {
		_, _ = w.Process.Kill(), w.Wait()
		if t.Failed() {
			t.Logf("magpie watch logged:\n%s", w.log())
		}
	})
	serving := regexp.MustCompile(`http://(127\.0\.0\.1:\d+)/metrics`)
	waitUntil(t, "it serves", func() bool { return serving.MatchString(w.log()) })
	w.address = serving.FindStringSubmatch(w.log())[1]
	return w
}

func (w *watcher) log() string {
	text, err := os.ReadFile(w.logFile)
	check(w.t, err)
	return string(text)
}

func (w *watcher) stop() {
	check(w.t, w.Process.Signal(syscall.SIGTERM))
	check(w.t, w.Wait())
}

func (w *watcher) scrape() page { return page(get(w.t, "http://"+w.address+"/metrics")) }

// waitFor returns the first page on which the series that match add up to least.
func (w *watcher) waitFor(least float64, name string, labels ...string) (p page) {
	w.t.Helper()
	waitUntil(w.t, fmt.Sprint(name, labels, " reaches ", least), func() bool {
		p = w.scrape()
		return p.sum(name, labels...) >= least
	})
	return p
}

func get(t testing.TB, url string) string {
	t.Helper()
	response, err := http.Get(url)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s %v\n%s", url, response.Status, err, body)
	}
	return string(body)
}

// A page is the text of /metrics.
type page string

// values returns those of the series that have the name, and each of the labels.
func (p page) values(name string, labels ...string) (values []float64) {
	for line := range strings.Lines(string(p)) {
		if (strings.HasPrefix(line, name+"{") || strings.HasPrefix(line, name+" ")) && hasAll(line, labels) {
			_, number, _ := strings.CutLast(line, " ")
			value, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
			values = append(values, value)
		}
	}
	return values
}

func (p page) sum(name string, labels ...string) (sum float64) {
	for _, value := range p.values(name, labels...) {
		sum += value
	}
	return sum
}

func hasAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}
