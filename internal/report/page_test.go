package report_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/testkit/resultstest"
)

func writePage(t *testing.T, r *results.Results) string {
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(path, []byte(render(t, report.HTML, r)), 0o600))
	return path
}

func TestThePageInChromium(t *testing.T) {
	t.Parallel()
	b := startBrowser(t)
	for name, test := range map[string]func(*testing.T, *browser){
		"the answer leads, and nothing overflows":   answerLeads,
		"each figure of the answer equals its row":  figuresEqualTheirRows,
		"today and the advice lead, and look apart": marksLead,
		"the buttons copy and save":                 buttonsCopyAndSave,
		"the decision prints on three pages":        printsShort,
		"the user's text stays text":                textStaysText,
		"any results make a page":                   partialResultsRender,
	} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			test(t, b)
		})
	}
}

func answerLeads(t *testing.T, b *browser) {
	for name, r := range map[string]*results.Results{"one reply": resultstest.Advised(), "an API": resultstest.API(20)} {
		page, advice := writePage(t, r), r.Recommendation
		backgrounds := map[string]bool{}
		for _, screen := range []size{laptop, phone} {
			b.open(page, screen, "light")
			wantInOrder(t, firstScreen(b), advice.Text, "Assumed", "Wait on 4g", "Cost a month", "Today", units.Milliseconds(advice.Today.WaitMS),
				advice.Changes[0].Text, advice.Changes[0].Work)
			if screen == laptop {
				wantInOrder(t, firstScreen(b), "Not advised", "Protobuf")
			}
			for _, scheme := range []string{"light", "dark"} {
				b.emulate("screen", scheme)
				checkPage(b, fmt.Sprint(name, screen, scheme))
				backgrounds[evaluate[string](b, `getComputedStyle(document.body).backgroundColor`)] = true
			}
		}
		if len(backgrounds) != 2 {
			t.Errorf("light and dark have the backgrounds %v", backgrounds)
		}
	}
}

// firstScreen returns the text that shows whole without scrolling.
func firstScreen(b *browser) string {
	return evaluate[string](b, `(() => {
		const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), range = new Range(), seen = [];
		while (texts.nextNode()) {
			range.selectNode(texts.currentNode);
			const box = range.getBoundingClientRect();
			if (box.width > 0 && box.bottom <= innerHeight && box.right <= innerWidth) seen.push(texts.currentNode.data);
		}
		return seen.join(" ");
	})()`)
}

// checkPage unfolds everything, then holds the page to what every report promises.
func checkPage(b *browser, name string) {
	b.t.Helper()
	unfold(b)
	for problem, expression := range map[string]string{
		"charts that weren't drawn": `[...document.querySelectorAll("[data-chart]")].filter(
			e => JSON.parse(e.dataset.chart).points?.some(p => p.value > 0) && !e.querySelector("svg")).length`,
		"charts with two bars in one row": `[...document.querySelectorAll(".bars [data-chart]")].map(e => JSON.parse(e.dataset.chart).points ?? [])
			.filter(points => new Set(points.map(p => p.label)).size < points.length).length`,
		"charts with no table": `[...document.querySelectorAll("figure")].filter(e => !e.closest(".card").querySelector("tbody tr")).length`,
		"bars in another colour than their legend's": `[...document.querySelectorAll(".stacks")].flatMap(chart => {
			const colours = new Map([...chart.querySelectorAll(".legend span")].map(e => [e.textContent, getComputedStyle(e.querySelector("path")).stroke]));
			return [...chart.querySelectorAll("[aria-label=bar] rect")].filter(bar => getComputedStyle(bar).fill !== colours.get(bar.textContent.split(":")[0]));
		}).length`,
		"pixels of sideways scrolling": `document.documentElement.scrollWidth - innerWidth`,
		"things that overflow their card": `[...document.querySelectorAll(".card :is(h1, h2, p, li, pre, td, button, text)")]
			.filter(e => e.checkVisibility() && (innerWidth < 500 || !e.closest(".scroll"))).filter(e => {
				const box = e.getBoundingClientRect(), card = e.closest(".card").getBoundingClientRect();
				return box.right > card.right || box.left < card.left;
			}).length`,
		"figures that break over lines": `[...document.querySelectorAll("tbody .number")].filter(e => e.lastChild?.data).filter(e => {
			const range = new Range();
			range.selectNode(e.lastChild);
			return range.getClientRects().length > 1;
		}).length`,
		"cells that are hidden":              `[...document.querySelectorAll("tbody :is(th, td)")].filter(e => e.textContent && !e.checkVisibility()).length`,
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

func unfold(b *browser) {
	evaluate[any](b, `document.querySelectorAll("details").forEach(d => d.open = true); dispatchEvent(new Event("resize"))`)
}

func texts(b *browser, selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent)`, selector))
}

func figuresEqualTheirRows(t *testing.T, b *browser) {
	same := func(answer, evidence string) {
		t.Helper()
		if want, got := texts(b, answer), texts(b, evidence); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s is %q, but %s is %q", answer, want, evidence, got)
		}
	}
	figure := func(name, column string) string {
		row := slices.Index(texts(b, "#why tbody th"), name)
		return fmt.Sprintf("#why tbody tr:nth-child(%d) [data-label=%s]", row+1, column)
	}
	cell := func(section, mark, column string) string {
		return fmt.Sprintf("#%s article:first-of-type > .scroll tr:has([data-mark$=%s]) [data-label^='%s']", section, mark, column)
	}

	b.open(writePage(t, resultstest.Advised()), laptop, "light")
	same(".path td:nth-child(2) b", "#weighed [data-label=wait]")
	same(".start td:nth-child(3) b", figure("Cost a month", "today"))
	same(".taken:last-child td:nth-child(3) b", figure("Cost a month", "advised"))
	for _, mark := range []string{"today", "advised"} {
		same(figure("Wait on 4g", mark), cell("fetch", mark, "warm"))
		same(figure("Size", mark), cell("fetch", mark, "bytes"))
		same(figure("Server CPU", mark), cell("load", mark, "CPU/request"))
		same(figure("Cost per million", mark), cell("weighed", mark, "per million"))
	}

	b.open(writePage(t, resultstest.API(3)), laptop, "light")
	for _, mark := range []string{"today", "advised"} {
		same(figure("Wait on 4g", mark), "#endpoints tr:first-child [data-label='wait "+mark+"']")
		same(figure("Size", mark), "#endpoints tr:first-child [data-label='size "+mark+"']")
	}
}

func marksLead(t *testing.T, b *browser) {
	b.open(writePage(t, resultstest.Advised()), laptop, "light")
	unfold(b)
	for _, section := range []string{"#fetch", "#load"} {
		rows := section + " article:first-of-type > .scroll tbody tr:nth-child(-n+2) .mark"
		if got := texts(b, rows); !slices.Equal(got, []string{"today", "advised"}) {
			t.Errorf("%s leads with %q", section, got)
		}
	}
	patterns := evaluate[[]string](b, `[...document.querySelector("#load .lines").querySelectorAll(".legend span")]
		.filter(e => e.textContent.includes("←")).map(e => e.querySelector("path").getAttribute("stroke-dasharray"))`)
	if len(patterns) != 2 || patterns[0] == patterns[1] {
		t.Errorf("today's line and the advised one have the patterns %q", patterns)
	}
}

func buttonsCopyAndSave(t *testing.T, b *browser) {
	r := resultstest.Advised()
	step := results.Step{Text: "Paste this into `app.js`.", Code: "\nif (a < b && c) {\n\tsend(\"é &amp; </pre>\");\n}\n", File: "app.js"}
	r.Recommendation.Changes[0].Steps = []results.Step{step}
	b.open(writePage(t, r), phone, "light")
	unfold(b)
	if got := texts(b, "#change-1 p code"); !slices.Contains(got, "app.js") {
		t.Errorf("the prose has %q as code", got)
	}
	for file, want := range map[string]string{step.File: step.Code, "schema.proto": r.Workload.Proto} {
		buttons := fmt.Sprintf("[data-file=%q] button", file)
		if got := b.copied(buttons + ":first-child"); got != want {
			t.Errorf("copying %s gave %q", file, got)
		}
		if got := b.downloaded(buttons+":last-child", file); got != want {
			t.Errorf("saving %s gave %q", file, got)
		}
	}
}

func printsShort(t *testing.T, b *browser) {
	b.open(writePage(t, resultstest.API(9)), laptop, "dark")
	// What comes after the steps may run on to a fourth page.
	evaluate[any](b, `document.querySelectorAll("#endpoints, #gaps").forEach(e => e.remove())`)
	// A PDF's text is packed, but the links on its pages are not.
	const link = "https://the-end.invalid/"
	evaluate[any](b, `void document.querySelector("#steps").append(Object.assign(document.createElement("a"), { href: "`+link+`", text: "the end" }))`)
	open := len(texts(b, "details[open]"))
	pdf := b.capture("Page.printToPDF", params{})
	if pages := len(regexp.MustCompile(`/Type /Page\b`).FindAll(pdf, -1)); pages == 0 || pages > 3 || !bytes.Contains(pdf, []byte(link)) {
		t.Errorf("want the last step within three pages; the PDF has %d", pages)
	}
	if after := len(texts(b, "details[open]")); after != open {
		t.Errorf("%d folds were open before printing, and %d after", open, after)
	}
	b.emulate("print", "dark")
	if got := evaluate[string](b, `getComputedStyle(document.body).backgroundColor`); got != "rgb(255, 255, 255)" {
		t.Errorf("paper is %s", got)
	}
}

func textStaysText(t *testing.T, b *browser) {
	b.open(writePage(t, hostile()), phone, "light")
	checkPage(b, "hostile")
	if got := texts(b, "h1")[0]; !strings.Contains(got, "</script><img src=") {
		t.Errorf("the title lost the user's text: %q", got)
	}
}

func partialResultsRender(t *testing.T, b *browser) {
	for name, r := range partial() {
		b.open(writePage(t, r), laptop, "light")
		checkPage(b, name)
	}
	b.open(writePage(t, resultstest.Full()), phone, "light")
	want := []string{"size", "fields", "codec", "compression", "fetch", "load", "gaps"}
	if got := evaluate[[]string](b, `[...document.querySelectorAll(".fold[open]")].map(e => e.id)`); !slices.Equal(got, want) {
		t.Errorf("with no answer, the open sections are %v", got)
	}
	checkPage(b, "every stage")
}
