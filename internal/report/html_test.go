package report_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
)

func writePage(t *testing.T, r *results.Results) string {
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(path, []byte(render(t, report.HTML, r)), 0o600))
	return path
}

// checkPage unfolds everything, then holds the page to what every report promises.
func checkPage(b *browser, name string) {
	b.t.Helper()
	evaluate[any](b, `document.querySelectorAll("details").forEach(d => d.open = true); dispatchEvent(new Event("resize"))`)
	for problem, expression := range map[string]string{
		"charts that weren't drawn": `[...document.querySelectorAll("[data-chart]")].filter(
			e => JSON.parse(e.dataset.chart).points?.some(p => p.value > 0) && !e.querySelector("svg")).length`,
		"charts with two bars in one row": `[...document.querySelectorAll(".bars [data-chart]")].map(e => JSON.parse(e.dataset.chart).points ?? [])
			.filter(points => new Set(points.map(p => p.label)).size < points.length).length`,
		"charts with no table":               `[...document.querySelectorAll("figure")].filter(e => !e.closest(".card").querySelector("tbody tr")).length`,
		"pixels of sideways scrolling":       `document.documentElement.scrollWidth - innerWidth`,
		"elements that we didn't put in":     `document.querySelectorAll("img, [onerror]").length + document.scripts.length - 1`,
		"figures that came out as no number": `(document.querySelector("main").textContent.match(/NaN|Inf\b|undefined/g) ?? []).length`,
	} {
		if count := evaluate[int](b, expression); count > 0 {
			b.t.Errorf("%s: %d %s", name, count, problem)
		}
	}
	if len(b.complaints) > 0 {
		b.t.Errorf("%s: the console says %.600s", name, b.complaints[0])
	}
	if len(b.requests) != 1 {
		b.t.Errorf("%s: want one request, for the file itself; got %q", name, b.requests)
	}
}

func TestHTMLInChromium(t *testing.T) {
	b := startBrowser(t)
	page := writePage(t, full())

	b.open(page, laptop, "light")
	checkPage(b, "desktop")
	sections := evaluate[[]string](b, `[...document.querySelectorAll("section")].map(e => e.id)`)
	if want := []string{"verdict", "size", "fields", "codec", "compression", "fetch", "load", "gaps", "repeat"}; !slices.Equal(sections, want) {
		t.Errorf("sections are %v, want %v", sections, want)
	}
	const wrongColours = `[...document.querySelectorAll(".bars [data-chart]")].flatMap(chart => {
		const bars = chart.querySelectorAll("[aria-label=bar] rect");
		return JSON.parse(chart.dataset.chart).points.filter((point, i) => point.format && getComputedStyle(bars[i]).fill !==
			getComputedStyle(document.querySelector(".formats [data-format=" + point.format + "]")).backgroundColor);
	}).length`
	if count := evaluate[int](b, wrongColours); count > 0 {
		t.Errorf("%d bars lack their format's colour", count)
	}
	const background = `getComputedStyle(document.body).backgroundColor`
	light := evaluate[string](b, background)

	b.open(page, phone, "dark")
	checkPage(b, "dark phone")
	if evaluate[string](b, background) == light {
		t.Error("dark mode has the light background")
	}
	b.call("Emulation.setEmulatedMedia", params{"media": "print", "features": []params{{"name": "prefers-color-scheme", "value": "dark"}}}, nil)
	if got := evaluate[string](b, background); got != "rgb(255, 255, 255)" {
		t.Errorf("paper is %s", got)
	}

	b.open(writePage(t, hostile()), phone, "light")
	checkPage(b, "hostile")
	if got := evaluate[string](b, `document.querySelector("h1").textContent`); !strings.Contains(got, "</script><img src=") {
		t.Errorf("the title lost the user's text: %q", got)
	}

	for name, r := range partial() {
		b.open(writePage(t, r), laptop, "light")
		checkPage(b, name)
	}
}

var (
	pictures    = flag.String("pictures", "", "write screenshots and a PDF of the report into this folder")
	pictureFrom = flag.String("results", "", "the results file to take them from, in place of made-up results")
)

// TestPictures serves scripts/screenshot.
func TestPictures(t *testing.T) {
	if *pictures == "" {
		t.Skip("skipped: only scripts/screenshot needs pictures")
	}
	r := resultstest.Advised()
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
	} {
		picture(view.name, func() []byte {
			b.open(page, size{view.width, 900}, view.scheme)
			defer checkPage(b, view.name)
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
