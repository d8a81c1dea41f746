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

// Terminal prints the verdict, then ranked tables for the stages that ran. See also Warnings.
func Terminal(w io.Writer, r *results.Results) error {
	o, s := outline.New(r), newConsole(w)
	s.titled(o.Title, o.Summary)
	if o.Verdict != nil {
		s.verdict(o.Verdict)
	}
	for _, section := range o.Sections {
		for _, figure := range section.Figures {
			if figure.PageOnly {
				continue
			}
			if rows := figure.Table.Rows; section.ID == outline.FieldsID && len(rows) > terminalFields {
				figure.Table.Rows = rows[:terminalFields]
				figure.Title += fmt.Sprintf(", the %d largest fields", terminalFields)
			}
			s.heading(section.Title, figure.Title+syntheticLabel(o))
			s.table(figure.Table)
			if len(figure.Notes) > 0 {
				s.paragraph(columnGap, "", strings.Join(figure.Notes, " "), s.subtle)
			}
		}
		if section.Rest != "" {
			s.paragraph(columnGap, "", section.Rest, s.subtle)
		}
	}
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
	return s.writeTo(w)
}

// Warnings prints one line for each warning. Commands send them to stderr.
func Warnings(w io.Writer, warnings []results.Warning) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "warning:", Visible(warning.Message))
	}
}

func (s *console) verdict(v *outline.Verdict) {
	s.heading("Verdict", "")
	for _, goal := range v.Goals {
		s.paragraph(fmt.Sprintf("%s%-14s", columnGap, goal.Name), goal.Headline, goal.Reason, s.plain)
	}
	if v.Situation != "" {
		s.paragraph(columnGap, "", v.Situation, s.subtle)
	}
	s.list("What would change the answer", v.Conditions)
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

func syntheticLabel(o outline.Outline) string {
	if o.Synthetic {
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
