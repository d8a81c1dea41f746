// Package report renders results: for a terminal, a browser, a pull request, a spreadsheet and benchstat.
// It reads nothing but the results, and treats every string in them as text that anyone may have written.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"whichwire/internal/report/outline"
	"whichwire/internal/results"
)

// The terminal lists only this many of the largest fields, and of the suggestions for the schema.
const (
	terminalFields      = 5
	terminalSuggestions = 3
)

// Terminal prints the answer, then ranked tables for the stages that ran. The tables scroll the answer
// away, so it ends with the next steps, and with the answer again and what it rests on. See also Warnings.
func Terminal(w io.Writer, r *results.Results) error {
	o, s := outline.New(r), newConsole(w)
	if o.Decision != nil {
		s.answer(o.Decision, 1)
	} else {
		s.titled(o.Title, o.Summary)
	}
	if o.Verdict != nil {
		s.verdict(o.Verdict)
	}
	for _, section := range slices.Concat(o.Ranking, o.Stages) {
		s.section(section)
	}
	s.gaps(r)
	if o.Decision != nil {
		s.change(o.Decision)
		s.blank()
		s.answer(o.Decision, len(o.Decision.Reasons))
		s.basis(o.Decision)
	}
	return s.writeTo(w)
}

func (s *console) answer(d *outline.Decision, reasons int) {
	s.paragraph("", d.Text, "", s.plain)
	s.table(d.Table())
	if d.ShortList != "" {
		s.paragraph("", "", d.ShortList, s.plain)
	}
	for _, reason := range d.Reasons[:min(reasons, len(d.Reasons))] {
		s.paragraph("", "", reason, s.plain)
	}
}

func (s *console) basis(d *outline.Decision) {
	s.blank()
	for _, fact := range d.Basis {
		s.paragraph(fmt.Sprintf("%s%-14s", columnGap, fact.Name), "", fact.Value, s.plain)
	}
	s.paragraph(columnGap, "", strings.Join(d.Notes, " "), s.subtle)
}

func (s *console) change(d *outline.Decision) {
	s.heading("The set-up", "")
	s.table(d.Setup)
	if len(d.Clients.Rows) > 0 {
		s.heading("Each client", "")
		s.table(d.Clients)
	}
	s.list("Also worth knowing", d.MoreReasons)
	s.list("Caveats", d.Caveats)
	s.steps(d.Steps)
}

// steps leaves code unwrapped, so that it can be copied.
func (s *console) steps(steps []outline.NextStep) {
	if len(steps) > 0 {
		s.heading("Next steps", "")
	}
	for i, step := range steps {
		s.paragraph(fmt.Sprintf("%s%d. ", columnGap, i+1), "", step.Text, s.plain)
		for _, line := range codeLines(step.Code) {
			s.text.WriteString(strings.TrimRight("       "+line, " ") + "\n")
		}
	}
}

func codeLines(code string) (lines []string) {
	for line := range strings.Lines(code) {
		lines = append(lines, Visible(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
	return lines
}

func (s *console) section(section outline.Section) {
	for _, figure := range section.Figures {
		if figure.PageOnly {
			continue
		}
		if rows := figure.Table.Rows; section.ID == outline.FieldsID && len(rows) > terminalFields {
			figure.Table.Rows = rows[:terminalFields]
			figure.Title += fmt.Sprintf(", the %d largest fields", terminalFields)
		}
		s.heading(section.Title, figure.Title+syntheticLabel(section))
		s.table(figure.Table)
		if len(figure.Notes) > 0 {
			s.paragraph(columnGap, "", strings.Join(figure.Notes, " "), s.subtle)
		}
	}
	if section.Rest != "" {
		s.paragraph(columnGap, "", section.Rest, s.subtle)
	}
}

// gaps prints what the tables leave out.
func (s *console) gaps(r *results.Results) {
	s.list("Skipped", skippedLines(r.Skipped))
	s.list("Failed", failedLines(r.Failed))
	suggestions := r.Workload.Suggestions
	if more := len(suggestions) - terminalSuggestions; more > 1 {
		suggestions = append(slices.Clone(suggestions[:terminalSuggestions]), fmt.Sprintf("and %d more, which the HTML report lists", more))
	}
	s.list("The inferred schema could be tighter", suggestions)

	var sources []string
	for _, runtime := range r.Runtimes {
		if runtime.Source != "" {
			sources = append(sources, runtime.Language+": "+runtime.Source)
		}
	}
	s.list("Generated source", sources)
}

// Warnings prints one line for each warning. Commands send them to stderr.
func Warnings(w io.Writer, warnings []results.Warning) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "warning:", Visible(warning.Message))
	}
}

func (s *console) verdict(v *outline.Verdict) {
	s.heading(v.Title, "")
	for _, goal := range v.Goals {
		s.paragraph(fmt.Sprintf("%s%-14s", columnGap, goal.Name), goal.Headline, goal.Reason, s.plain)
	}
	if v.Situation != "" {
		s.paragraph(columnGap, "", v.Situation, s.subtle)
	}
	s.list(v.ConditionsTitle, v.Conditions)
	s.list("Caveats", v.Caveats)
}

// list keeps an item's own line breaks, since a failure may quote a compiler.
func (s *console) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	s.heading(title, "")
	for _, item := range items {
		bullet := "- "
		for line := range strings.Lines(item) {
			s.paragraph(columnGap+bullet, "", strings.TrimSpace(line), s.plain)
			bullet = "  "
		}
	}
}

func syntheticLabel(section outline.Section) string {
	if section.Synthetic {
		return " (synthetic)"
	}
	return ""
}

func skippedLines(rows []results.Skipped) (lines []string) {
	for _, skipped := range rows {
		lines = append(lines, strings.TrimSuffix(skipped.What+": "+skipped.Reason+"; "+skipped.Remedy, "; "))
	}
	return lines
}

func failedLines(rows []results.Failed) (lines []string) {
	for _, failed := range rows {
		lines = append(lines, failed.What+": "+failed.Reason)
	}
	return lines
}
