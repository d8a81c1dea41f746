package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"whichwire/internal/report/outline"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// answerLines leaves room on a screen of 40 lines for the first estimate, and for where the files are.
const answerLines = 34

// Answer prints the recommendation on one screen, and says what only the report has room for.
// The results must have one.
func Answer(w io.Writer, r *results.Results) error {
	s, a := newConsole(w), outline.NewAnswer(r)
	const closingLines = 2
	shown := s.answer(a, answerLines-closingLines)
	var rest []string
	if len(a.Guides()) > 0 {
		rest = append(rest, "the steps")
	}
	nouns := []string{"more caveat", "warning", "failure"}
	for i, count := range []int{len(a.Caveats) - shown, len(r.Warnings), len(r.Failed)} {
		if count > 0 {
			rest = append(rest, units.Plural(count, nouns[i]))
		}
	}
	s.blank()
	s.paragraph("", "", "In the report, or with --details: "+outline.InWords(append(rest, "the evidence"))+".", s.subtle)
	return s.writeTo(w)
}

// topic is a heading in the margin, and its paragraphs with the most important first.
type topic struct {
	name       string
	paragraphs []string
	lines      []string
	shown      int
}

// answer prints as much as fits in that many lines, and returns how many caveats that was.
func (s *console) answer(a *outline.Answer, lines int) (caveats int) {
	s.paragraph("", a.Text, "", s.plain)
	for _, stop := range a.Path {
		s.paragraph(fmt.Sprintf("%s%d. ", columnGap, stop.Number), "", stop.Text+" "+stop.Scope+" "+work(stop), s.plain)
	}
	s.blank()
	s.table(a.Figures)
	if note := a.Estimates(); note != "" {
		s.paragraph(columnGap, "", note, s.subtle)
	}
	s.blank()

	var declined []string
	for _, stop := range a.Beyond {
		declined = append(declined, stop.Why)
	}
	var (
		reasons  = &topic{name: "In practice", paragraphs: a.Reasons}
		beyond   = &topic{name: "Not advised", paragraphs: declined}
		notes    = &topic{name: "Also", paragraphs: a.Notes}
		observed = &topic{name: "Observed", paragraphs: []string{a.Observed}}
		given    = &topic{name: "Given", paragraphs: []string{a.Given}}
		assumed  = &topic{name: "Assumed", paragraphs: []string{a.Assumed}}
		sure     = &topic{name: "How sure", paragraphs: []string{a.Confidence}}
		warnings = &topic{name: "Caveats", paragraphs: a.Caveats}
	)
	// The caveats have two turns in each round.
	s.share(lines-strings.Count(s.text.String(), "\n"), assumed, beyond, warnings, reasons, sure, warnings, notes, observed, given)
	for _, t := range []*topic{reasons, beyond, notes, observed, given, assumed, sure, warnings} {
		s.text.WriteString(strings.Join(t.lines, ""))
	}
	return warnings.shown
}

// share gives the topics their turns, in order, until no next paragraph fits in the room that is left.
func (s *console) share(room int, topics ...*topic) {
	for before := math.MinInt; room != before; {
		before = room
		for _, t := range topics {
			room -= s.extend(t, room)
		}
	}
}

// extend adds a topic's next paragraph if there is one that fits, and returns the lines that it took.
func (s *console) extend(t *topic, room int) int {
	if t.shown == len(t.paragraphs) || t.paragraphs[t.shown] == "" {
		return 0
	}
	margin := ""
	if t.shown == 0 {
		margin = t.name
	}
	lines := s.wrap(fmt.Sprintf("%-13s", margin), "", t.paragraphs[t.shown], s.plain)
	if len(lines) > room {
		return 0
	}
	t.lines = append(t.lines, lines...)
	t.shown++
	return len(lines)
}

func work(stop outline.Stop) string {
	if stop.Work == "" {
		return ""
	}
	return "Work: " + stop.Work + "."
}
