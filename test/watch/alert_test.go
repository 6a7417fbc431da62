//go:build linux

package watch

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

// An inbox is a webhook's receiver.
type inbox struct {
	*httptest.Server
	mu     sync.Mutex
	bodies []string
}

// newInbox returns one that fails its first few requests.
func newInbox(t *testing.T, failures int) *inbox {
	in := new(inbox)
	in.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		in.mu.Lock()
		defer in.mu.Unlock()
		if failures--; failures >= 0 || !json.Valid(body) {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		in.bodies = append(in.bodies, string(body))
	}))
	t.Cleanup(in.Close)
	return in
}

// waitFor returns the first body that has each of the parts, and forgets it and
// those before it.
func (in *inbox) waitFor(t *testing.T, parts ...string) (body string) {
	t.Helper()
	waitUntil(t, fmt.Sprint("a webhook has ", parts), func() bool {
		in.mu.Lock()
		defer in.mu.Unlock()
		i := slices.IndexFunc(in.bodies, func(body string) bool { return hasAll(body, parts) })
		if i >= 0 {
			body, in.bodies = in.bodies[i], in.bodies[i+1:]
		}
		return i >= 0
	})
	return body
}

// starve starts a subject that shares its one CPU with a far weightier neighbour.
func starve(t *testing.T, subject string, load string) (victim, neighbour *child) {
	var allowed unix.CPUSet
	check(t, unix.SchedGetaffinity(0, &allowed))
	cpu := 0
	for !allowed.IsSet(cpu) {
		cpu++
	}
	victim = start(t, "taskset", "-c", strconv.Itoa(cpu), "nice", "-n", "10", subject, load)
	return victim, start(t, "taskset", "-c", strconv.Itoa(cpu), subject, "spin")
}

func deployed(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(rig.Root(t), "deploy", name))
	check(t, err)
	return string(text)
}

func TestStarvationAlertsAndResolves(t *testing.T) {
	direct, viaAlertmanager := newInbox(t, 1), newInbox(t, 0)
	alertmanager := rig.StartAlertmanager(t, fmt.Sprintf(`
route: {receiver: test, group_by: [alertname], group_wait: 0s, group_interval: 200ms, routes: [{matchers: [alertname!=MagpieKernelDelay], receiver: nobody}]}
receivers: [{name: nobody}, {name: test, webhook_configs: [{url: %q}]}]`, viaAlertmanager.URL))
	victim, neighbour := starve(t, rig.Build(t, "subject"), "spin")
	w := watch(t, []*child{victim}, "--webhook", direct.URL, "--resolve-after=2s", "--host=web1")
	rig.Prometheus{
		Config: fmt.Sprintf(`
global: {scrape_interval: 250ms, evaluation_interval: 250ms}
rule_files: [rules.yml]
alerting: {alertmanagers: [{static_configs: [{targets: [%q]}]}]}
scrape_configs: [{job_name: magpie, static_configs: [{targets: [%q]}]}]`, alertmanager, w.address),
		// The rules as they are shipped, but for their patience.
		Files: map[string]string{"rules.yml": strings.NewReplacer("[5m]", "[2s]", "for: 5m", "for: 1s").Replace(deployed(t, "rules.yml"))},
		Flags: []string{"--rules.alert.resend-delay=200ms"},
	}.Start(t)

	direct.waitFor(t, `"status":"firing"`, `"queue":"kernel"`, `"pid":`+victim.pid(), "subject on web1: a thread waited")
	viaAlertmanager.waitFor(t, `"status":"firing"`, `"alertname":"MagpieKernelDelay"`, `"program":"subject"`)
	p := w.waitFor(1, "magpie_cause_seconds_total", `"noisy-neighbour"`)
	if p.sum("magpie_slow_waits_total", `"kernel"`) == 0 || p.sum("magpie_watch_webhooks_total", `"retried"`) != 1 {
		t.Errorf("want slow waits, and one retry:\n%s", p)
	}

	neighbour.stop()
	victim.tell("rest")
	direct.waitFor(t, `"status":"resolved"`, `"queue":"kernel"`)
	viaAlertmanager.waitFor(t, `"status":"resolved"`, `"alertname":"MagpieKernelDelay"`)

	victim.stop()
	check(t, w.Wait()) // it ends with its only process
}

func TestPagerDutyEventsWithoutEBPF(t *testing.T) {
	const key = "0123456789abcdef0123456789abcdef"
	in, dir := newInbox(t, 1), t.TempDir()
	check(t, os.WriteFile(dir+"/url", []byte("\ufeff"+in.URL+"/hidden\r\n"), 0o600))
	check(t, os.WriteFile(dir+"/key", []byte(key+"\n"), 0o600))
	victim, _ := starve(t, rig.BuildStock(t, "subject"), "spin")
	w := watch(t, []*child{victim}, "--webhook-file", dir+"/url", "--pagerduty-key-file", dir+"/key", "--ebpf=false", "--json")

	trigger := in.waitFor(t, `"event_action":"trigger"`, `"routing_key":"`+key, "waited at least")
	shown := string(w.scrape())
	w.stop()
	in.waitFor(t, `"event_action":"resolve"`, regexp.MustCompile(`"dedup_key":"[^"]+"`).FindString(trigger))
	if shown += w.log(); strings.Contains(shown, key) || strings.Contains(shown, "hidden") {
		t.Errorf("a secret is in\n%s", shown)
	}
	for line := range strings.Lines(w.log()) {
		if !json.Valid([]byte(line)) || !strings.Contains(line, `"format":1`) {
			t.Errorf("the log has %q", line)
		}
	}
}

func TestADeadReceiverStallsNothing(t *testing.T) {
	called := make(chan bool, 1)
	dead := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		select {
		case called <- true:
		default:
		}
		<-t.Context().Done()
	}))
	t.Cleanup(dead.Close)
	victim, _ := starve(t, rig.BuildStock(t, "subject"), "spin")
	w := watch(t, []*child{victim}, "--webhook", dead.URL)
	waitUntil(t, "the receiver is called", func() bool { return len(called) > 0 })
	const waits = "magpie_alert_waits_total"
	p := w.waitFor(w.scrape().sum(waits)+3, waits)
	if p.sum("magpie_watch_webhooks_pending") != 1 || p.sum("magpie_watch_webhooks_total") != 0 {
		t.Errorf("want one alert still in its first attempt:\n%s", p)
	}
}
