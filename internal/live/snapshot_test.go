package live

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/magpie-sched/magpie/internal/report"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/export"
	"github.com/magpie-sched/magpie/sched/settings"
)

// image returns an export with two Ps, as the runtime would write it after edit.
func image(edit func(*export.Image)) []byte {
	im := new(export.Image)
	im.Prefix = export.Prefix{Magic: export.Magic, Version: export.Version, Settings: uint64(settings.Count), Totals: uint64(counters.Count), Procs: 2}
	im.Process.GOMAXPROCS, im.Process.Goroutines = 2, 7
	copy(im.Process.Magpie[:], "1.2.3")
	for key, s := range &settings.Table {
		im.Settings[key] = export.Labelled{Label: export.Label(s.Name), Value: s.Default}
	}
	for key, c := range &counters.Table {
		im.Totals[key] = export.Labelled{Label: export.Label(c.Name), Value: int64(1000 + key)}
		im.Procs[1].Counts[key] = uint64(key)
	}
	im.Procs[1].Proc = export.Proc{State: export.Running, Queue: 5}
	edit(im)
	return sealed(unsafe.Slice((*byte)(unsafe.Pointer(im)), unsafe.Offsetof(im.Procs)+2*unsafe.Sizeof(im.Procs[0])))
}

// sealed returns a copy of data with the right checksum.
func sealed(data []byte) []byte {
	words, err := readWords(bytes.NewReader(data), uint64(max(len(data)/8, export.Summed)))
	if err != nil {
		return data
	}
	words[export.Summed-1] = export.Checksum(words[export.Summed:])
	return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words))
}

func decode(t *testing.T, edit func(*export.Image)) *Snapshot {
	t.Helper()
	s, err := Decode(bytes.NewReader(image(edit)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestDecode(t *testing.T) {
	s := decode(t, func(*export.Image) {})
	if s.Version != "1.2.3" || s.Goroutines != 7 || len(s.Procs) != 2 || s.Procs[1].Queue != 5 || len(s.Settings) != int(settings.Count) {
		t.Errorf("%+v", s)
	}
	for key := range counters.Count {
		if s.Totals[key] != 1000+uint64(key) || s.Procs[0].Counts[key] != 0 || s.Procs[1].Counts[key] != uint64(key) {
			t.Errorf("%s is wrong", counters.Table[key].Name)
		}
	}
}

func TestTablesOfAnotherReleaseAreMatchedByName(t *testing.T) {
	s := decode(t, func(im *export.Image) {
		im.Totals[counters.Hits].Label = export.Label(counters.Table[counters.Probes].Name)
		im.Totals[counters.Probes].Label = export.Label("/magpie/new:events")
		im.Settings[settings.Slice].Label = export.Label("new")
		im.Settings[settings.Export].Value = 99
	})
	if s.Totals[counters.Hits] != 0 || s.Totals[counters.Probes] != 1000+uint64(counters.Hits) || s.Procs[1].Counts[counters.Probes] != uint64(counters.Hits) {
		t.Errorf("%v, %v", s.Totals, s.Procs[1].Counts)
	}
	if len(s.Settings) != int(settings.Count)-2 {
		t.Errorf("%v", s.Settings)
	}
}

func TestBadExportsAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*export.Image)
		want string
	}{
		"empty":  {func(im *export.Image) { *im = export.Image{} }, "just started"},
		"later":  {func(im *export.Image) { im.Version++ }, "use the Magpie that built it"},
		"magic":  {func(im *export.Image) { im.Magic++ }, "damaged"},
		"Ps":     {func(im *export.Image) { im.Prefix.Procs = 1 << 61 }, "damaged"},
		"totals": {func(im *export.Image) { im.Prefix.Totals = 1 << 63 }, "damaged"},
		"short":  {func(im *export.Image) { im.Prefix.Procs = 3 }, "EOF"},
		"state":  {func(im *export.Image) { im.Procs[0].State = export.StateCount }, "damaged"},
		"lane":   {func(im *export.Image) { im.Procs[0].Lane = 256 }, "damaged"},
		"phase":  {func(im *export.Image) { im.Process.GCPhase = export.GCPhaseCount }, "damaged"},
		"no Ps":  {func(im *export.Image) { im.Process.GOMAXPROCS = 0 }, "damaged"},
	} {
		if _, err := Decode(bytes.NewReader(image(c.edit))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestHalfAnUpdateIsNoticed(t *testing.T) {
	old := image(func(*export.Image) {})
	next := image(func(im *export.Image) { im.Process.Updated++; im.Procs[1].Counts[counters.Count-1]++ })
	for cut := 8 * export.Summed; cut < len(old); cut += 8 {
		if _, err := Decode(bytes.NewReader(append(next[:cut:cut], old[cut:]...))); !errors.Is(err, errTorn) {
			t.Fatalf("cut at %d: %v", cut, err)
		}
	}
}

// The programs of one release are read by the tools of another.
func TestLayoutChangesOnlyWithItsVersion(t *testing.T) {
	layout := fmt.Sprint(export.StateCount, export.GCPhaseCount, export.LaneCount, export.Label("label"), export.Checksum([]uint64{1, 2}))
	for _, record := range []any{export.Prefix{}, export.Process{}, export.Labelled{}, export.Proc{}} {
		for field := range reflect.TypeOf(record).Fields() {
			layout += fmt.Sprint(" ", field.Name, field.Offset, field.Type.Size())
		}
	}
	if got, want := export.Label(layout), map[int]uint64{1: 0x1b94f22820f56614}[export.Version]; got != want {
		t.Errorf("the layout's hash is %#x: raise export.Version, and record the hash here", got)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(image(func(*export.Image) {}))
	f.Add(image(func(im *export.Image) { copy(im.Process.Magpie[:], "\x1b[2J\x9b") }))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Decode(bytes.NewReader(sealed(data)))
		if err != nil {
			return
		}
		if s.Version != report.Plain(s.Version) || len(s.Procs) > export.MaxProcs {
			t.Errorf("version %q, %d Ps", s.Version, len(s.Procs))
		}
		for _, c := range []*Change{Diff(s, &Snapshot{}, 1), Diff(&Snapshot{}, s, 0)} {
			if c.Elapsed <= 0 || !(c.Full >= 0 && c.Full <= 1) || !(c.Hogged >= 0 && c.Hogged <= 1) || c.GCPaused < 0 || c.Delay.Quantile(0.99) < 0 {
				t.Errorf("%+v", c)
			}
		}
	})
}
