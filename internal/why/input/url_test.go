package input

import (
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"strings"
	"testing"
	"time"
)

func TestURL(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/trace", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" || r.FormValue("token") != "hunter2" {
			http.Error(w, r.URL.String(), http.StatusUnauthorized)
			return
		}
		pprof.Trace(w, r)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	base := strings.Replace(server.URL, "://", "://me:hunter2@", 1)
	options := Options{Record: 20 * time.Millisecond, Progress: func(status string) {
		if strings.Contains(status, "hunter2") {
			t.Errorf("the secret is in %q", status)
		}
	}}

	for _, path := range []string{"", "/", "/debug/pprof", "/debug/pprof/", "/debug/pprof/trace"} {
		r, err := Analyze(t.Context(), []string{base + path + "?token=hunter2"}, options)
		if err != nil {
			t.Fatal(err)
		}
		if r.Trace == nil || r.Inputs[0].Name != server.URL+path {
			t.Errorf("%s: got %+v", path, r.Inputs)
		}
	}
	for address, want := range map[string]string{
		server.URL + "?token=hunter2":                                      "401",
		base + "/elsewhere":                                                "404",
		strings.Replace(base, "hunter2", "hunter2%zz", 1):                  "not a valid",
		strings.Replace(base, "hunter2", "hunter2#/?", 1):                  "not a valid",
		strings.Replace(base, "http://", "https://", 1) + "?token=hunter2": "HTTPS",
	} {
		_, err := Analyze(t.Context(), []string{address}, options)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no secret", address, err, want)
		}
	}
}
