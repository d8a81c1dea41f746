package report_test

import (
	"bytes"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/resultstest"
)

func TestDecisionPageInChromium(t *testing.T) {
	b := startBrowser(t)
	for name, r := range map[string]*results.Results{"one reply": resultstest.Advised(), "an API": resultstest.API(50)} {
		page := writePage(t, r)
		for _, screen := range []size{laptop, phone} {
			b.open(page, screen, "light")
			advice := r.Recommendation
			wantInOrder(t, firstScreen(b), advice.Text, "Wait on 4g", "339 ms", "130 ms", "Cost per month", "$36,288", "$8,230",
				"Measured on", r.Workload.Name, advice.Confidence, advice.Work)
			checkLayout(b, name)
		}
		checkPage(b, name)
		// The answer's three columns are at their narrowest here.
		b.open(page, size{900, 720}, "light")
		checkLayout(b, name)
		checkPrint(b, name)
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

func checkLayout(b *browser, name string) {
	b.t.Helper()
	for problem, expression := range map[string]string{
		"pixels of sideways scrolling": `document.documentElement.scrollWidth - innerWidth`,
		"things that overflow their card": `[...document.querySelectorAll(".card :is(h1, h2, p, li, pre, td, text)")]
			.filter(e => e.checkVisibility() && !e.closest(".scroll")).filter(e => {
				const box = e.getBoundingClientRect(), card = e.closest(".card").getBoundingClientRect();
				return box.right > card.right || box.left < card.left;
			}).length`,
		"tables that scroll their names away": `[...document.querySelectorAll(".scroll")].filter(e => e.checkVisibility()).filter(e => {
			e.scrollLeft = e.scrollWidth;
			return e.querySelector("tbody th").getBoundingClientRect().left < e.getBoundingClientRect().left - 1;
		}).length`,
		"bars in another colour than their legend's": `[...document.querySelectorAll(".stacks")].flatMap(chart => {
			const colours = new Map([...chart.querySelectorAll(".legend span")].map(e => [e.textContent, getComputedStyle(e.querySelector("path")).stroke]));
			return [...chart.querySelectorAll("[aria-label=bar] rect")].filter(bar => getComputedStyle(bar).fill !== colours.get(bar.textContent.split(":")[0]));
		}).length`,
		"charts of waits or loads without both marks": `[...document.querySelectorAll(":is(#fetch, #load) figure")]
			.filter(e => !e.textContent.includes("← today") || !e.textContent.includes("← advised")).length`,
		"tables of waits or loads without both marks": `[...document.querySelectorAll(":is(#fetch, #load) table")]
			.filter(e => !e.querySelector("[data-mark=today]") || !e.querySelector("[data-mark=advised]")).length`,
	} {
		if count := evaluate[int](b, expression); count > 0 {
			b.t.Errorf("%s: %d %s", name, count, problem)
		}
	}
}

// checkPrint ends the last section with a link. A PDF's text is packed, but the links on its pages are not.
func checkPrint(b *browser, name string) {
	b.t.Helper()
	const link = "https://the-end.invalid/"
	evaluate[any](b, `void document.querySelector("section:last-of-type .card").append(
		Object.assign(document.createElement("a"), { href: "`+link+`", text: "the end" }))`)
	if !bytes.Contains(b.capture("Page.printToPDF", params{}), []byte(link)) {
		b.t.Errorf("%s: the PDF stops before the end of the last section", name)
	}
}
