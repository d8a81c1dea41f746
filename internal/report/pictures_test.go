package report_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
)

var (
	pictures    = flag.String("pictures", "", "write screenshots and a PDF of the report into this folder")
	pictureFrom = flag.String("results", "", "the results file to take them from, in place of made-up results")
)

// TestPictures serves scripts/screenshot.
func TestPictures(t *testing.T) {
	if *pictures == "" {
		t.Skip("skipped: only scripts/screenshot needs pictures")
	}
	r := resultstest.API(9)
	if *pictureFrom != "" {
		var err error
		r, err = results.Read(*pictureFrom)
		check(t, err)
	}
	b, page := startBrowser(t), writePage(t, r)
	picture := func(name string, take func() []byte) {
		t.Run(name, func(t *testing.T) {
			b.t = t
			check(t, os.WriteFile(filepath.Join(*pictures, name), take(), 0o644))
		})
	}
	for _, view := range []struct {
		name, scheme, bottom string
		width, scale         int
	}{
		{"report.png", "light", "#answer, .charts figure", 1000, 2},
		{"desktop.png", "light", "body", 1280, 1},
		{"dark.png", "dark", "body", 1280, 1},
		{"phone.png", "light", "body", 390, 1},
		{"desktop-unfolded.png", "light", "body", 1280, 1},
		{"phone-unfolded.png", "dark", "body", 390, 1},
	} {
		picture(view.name, func() []byte {
			b.open(page, size{view.width, 900}, view.scheme)
			defer checkPage(b, view.name)
			if strings.Contains(view.name, "unfolded") {
				unfold(b)
			}
			height := evaluate[float64](b, `document.querySelector("`+view.bottom+`").getBoundingClientRect().bottom`)
			return b.capture("Page.captureScreenshot", params{
				"captureBeyondViewport": true, "clip": params{"x": 0, "y": 0, "width": view.width, "height": height + 14, "scale": view.scale},
			})
		})
	}
	picture("print.pdf", func() []byte {
		b.open(page, laptop, "dark")
		return b.capture("Page.printToPDF", params{})
	})
}
