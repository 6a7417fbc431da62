// Package schedprof serves a profile of the time that goroutines wait for a P,
// by the stacks that caused it. It works on stock Go as well as on Magpie.
//
// Importing it registers nothing. Put it on a mux that only operators can reach:
//
//	schedprof.Register(mux)
//
// Then:
//
//	go tool pprof 'http://localhost:6060/debug/pprof/sched?seconds=5'
package schedprof

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"runtime/trace"
	"strconv"
	"time"

	"github.com/magpie-sched/magpie/internal/why/exectrace"
	"github.com/magpie-sched/magpie/internal/why/profiles"
)

// Path is where Register puts the handler.
const Path = "/debug/pprof/sched"

const (
	defaultSeconds = 5
	maxSeconds     = 3600
	// fullAt ends a recording early, since it is held in the program's memory.
	fullAt = 48 << 20
	// analysisTime is added to a server's write timeout, beyond the recording.
	analysisTime = time.Minute
)

// Register serves the profile at Path on mux.
func Register(mux *http.ServeMux) { mux.Handle("GET "+Path, Handler()) }

// Handler records an execution trace for as long as the parameter "seconds"
// says, 5 by default, and answers with its waiting as a pprof profile. Go
// records one trace at a time, so it answers 409 Conflict while another runs.
func Handler() http.Handler { return http.HandlerFunc(serve) }

func serve(w http.ResponseWriter, r *http.Request) {
	seconds := float64(defaultSeconds)
	if text := r.FormValue("seconds"); text != "" {
		var err error
		if seconds, err = strconv.ParseFloat(text, 64); err != nil || !(seconds > 0 && seconds <= maxSeconds) {
			fail(w, http.StatusBadRequest, fmt.Errorf("seconds must be a number over 0 and at most %d", maxSeconds))
			return
		}
	}
	length := time.Duration(seconds * float64(time.Second))
	if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok && server.WriteTimeout > 0 {
		// A writer that has no deadline to move loses nothing by refusing.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(server.WriteTimeout + length + analysisTime))
	}

	recorded, err := record(r.Context(), length)
	if err != nil {
		fail(w, http.StatusConflict, fmt.Errorf("cannot record a trace: %w", err))
		return
	}
	if r.Context().Err() != nil {
		return
	}
	var profile bytes.Buffer
	report, err := exectrace.Read(recorded)
	if err == nil {
		err = profiles.Write(&profile, report)
	}
	if err != nil {
		fail(w, http.StatusInternalServerError, err)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", `attachment; filename="sched"`)
	_, _ = profile.WriteTo(w) // It fails only if the client has gone.
}

// record keeps the trace for later, as analysing it now would show in it.
func record(ctx context.Context, length time.Duration) (*recording, error) {
	ctx, stop := context.WithTimeout(ctx, length)
	defer stop()
	r := &recording{stop: stop}
	if err := trace.Start(r); err != nil {
		return nil, err
	}
	<-ctx.Done()
	trace.Stop()
	return r, nil
}

type recording struct {
	bytes.Buffer
	stop func()
}

func (r *recording) Write(p []byte) (int, error) {
	if r.Len() >= fullAt {
		r.stop()
	}
	return r.Buffer.Write(p)
}

// fail sets the header by which "go tool pprof" knows to show the message.
func fail(w http.ResponseWriter, status int, err error) {
	w.Header().Set("X-Go-Pprof", "1")
	http.Error(w, err.Error(), status)
}
