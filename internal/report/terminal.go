// Package report renders results: for a terminal, a browser, a pull request, a spreadsheet and benchstat.
// It reads nothing but the results, and treats every string in them as text that anyone may have written.
package report

import (
	"fmt"
	"io"
	"math"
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

// Terminal prints the whole answer and its steps, then ranked tables for the stages that ran. See also Warnings.
func Terminal(w io.Writer, r *results.Results) error {
	o, s := outline.New(r), newConsole(w)
	if o.Answer == nil {
		s.titled(o.Title, o.Summary)
	} else {
		s.answer(o.Answer, math.MaxInt)
		s.paragraph("", "", o.Answer.Key, s.subtle)
		s.steps(o.Answer)
	}
	s.list("Checks of your server", o.Checks)
	for _, section := range slices.Concat(o.Ranking, o.Evidence) {
		s.section(section)
	}
	s.list("Skipped", o.Skipped)
	s.list("Failed", failedLines(r.Failed))
	s.list("The inferred schema could be tighter", outline.AtMost(terminalSuggestions, r.Workload.Suggestions))
	var sources []string
	for _, runtime := range r.Runtimes {
		if runtime.Source != "" {
			sources = append(sources, runtime.Language+": "+runtime.Source)
		}
	}
	s.list("Generated source", sources)
	return s.writeTo(w)
}

// steps leaves code unwrapped, so that it can be copied.
func (s *console) steps(a *outline.Answer) {
	for _, guide := range a.Guides() {
		s.heading(guide.Title, "")
		for _, instruction := range guide.Instructions {
			if instruction.Text != "" {
				s.paragraph(columnGap, instruction.Lead, instruction.Text, s.plain)
			}
			for _, line := range codeLines(instruction.Code) {
				s.text.WriteString(strings.TrimRight("      "+line, " ") + "\n")
			}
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

// Warnings prints one line for each warning. Commands send them to stderr.
func Warnings(w io.Writer, warnings []results.Warning) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "warning:", Visible(warning.Message))
	}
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

func failedLines(rows []results.Failed) (lines []string) {
	for _, failed := range rows {
		lines = append(lines, failed.What+": "+failed.Reason)
	}
	return lines
}
