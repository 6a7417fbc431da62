package why_test

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestPageInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		rig.Unavailable(t, "needs chromium on PATH")
	}
	dir := t.TempDir()
	trace, page, shot := filepath.Join(dir, "<img src=x>"), filepath.Join(dir, "why.html"), filepath.Join(dir, "shot.png")
	if err := os.Rename(record(t, "hog-spin"), trace); err != nil {
		t.Fatal(err)
	}
	ask(t, trace, "--html", page)

	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--window-size=1100,1200",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	browse := func(action string) string {
		return rig.Output(t, rig.Command(t, "", chromium, append(flags, action, "file://"+page)...))
	}

	dom := browse("--dump-dom")
	rest := dom
	for _, want := range []string{"<h1", "main.spin", "&lt;img src=x&gt;", "Delay over time", "<svg", "Length of waits", "<svg", "Worst episodes", ">P1<"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in\n%s", want, dom)
		}
	}

	browse("--screenshot=" + shot)
	data, err := os.ReadFile(shot)
	if err != nil {
		t.Fatal(err)
	}
	image, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	hogColour, painted := color.RGBA{0xf0, 0x87, 0x6a, 0xff}, 0
	for y := range image.Bounds().Dy() {
		for x := range image.Bounds().Dx() {
			if color.RGBAModel.Convert(image.At(x, y)) == hogColour {
				painted++
			}
		}
	}
	if painted < 10_000 {
		t.Errorf("only %d pixels have the hogs' colour", painted)
	}
}
