package report

import (
	"fmt"
	"io"
	"strings"

	"whichwire/internal/report/outline"
	"whichwire/internal/results"
)

// Markdown writes the report for a pull request: the verdict in the open, and each stage folded away.
func Markdown(w io.Writer, r *results.Results) error {
	o := outline.New(r)
	var m markdown
	m.printf("## whichwire: %s\n\n%s\n", o.Title, o.Summary)
	if o.Verdict != nil {
		m.printf("\n")
		for _, goal := range o.Verdict.Goals {
			m.printf("- **%s: %s** %s\n", goal.Name, goal.Headline, goal.Reason)
		}
		m.printf("\n%s\n", o.Verdict.Situation)
		m.list("What would change the answer", o.Verdict.Conditions)
		m.list("Caveats", o.Verdict.Caveats)
	}
	for _, section := range o.Sections {
		if o.Verdict == nil && section.ID == o.Sections[0].ID {
			m.printf("\n<details open>")
		} else {
			m.printf("\n<details>")
		}
		m.printf("<summary>%s</summary>\n\n%s\n", section.Title+syntheticLabel(o), section.Intro)
		for _, figure := range section.Figures {
			if figure.PageOnly {
				continue
			}
			m.printf("\n#### %s\n\n", figure.Title)
			m.table(figure.Table)
			for _, note := range figure.Notes {
				m.printf("\n%s\n", note)
			}
		}
		if section.Rest != "" {
			m.printf("\n%s\n", section.Rest)
		}
		m.printf("\n</details>\n")
	}

	var warnings, facts []string
	for _, warning := range r.Warnings {
		warnings = append(warnings, warning.Message)
	}
	for _, fact := range o.Facts {
		facts = append(facts, fact.Name+": "+fact.Value)
	}
	m.list("Skipped", skippedLines(r.Skipped))
	m.list("Failed", failedLines(r.Failed))
	m.list("Warnings", warnings)
	m.list("Repeat this run", facts)
	_, err := io.WriteString(w, m.text.String())
	return err
}

type markdown struct{ text strings.Builder }

// The zero-width space keeps a key such as "@type" from notifying whoever has that user name.
var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8203;",
)

// printf takes markup as the format, and escapes every argument.
func (m *markdown) printf(markup string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = markdownEscaper.Replace(Visible(strings.Join(strings.Fields(text), " ")))
	}
	fmt.Fprintf(&m.text, markup, escaped...)
}

func (m *markdown) list(title string, items []string) {
	if len(items) > 0 {
		m.printf("\n### %s\n\n", title)
	}
	for _, item := range items {
		m.printf("- %s\n", item)
	}
}

func (m *markdown) table(t outline.Table) {
	t = spellMarks(t)
	rule := ""
	for _, column := range t.Columns {
		m.printf("| %s ", column.Name)
		if rule += "|---"; column.Numeric {
			rule += ":"
		}
	}
	m.text.WriteString("|\n" + rule + "|\n")
	for _, row := range t.Rows {
		for _, cell := range row.Cells {
			m.printf("| %s ", cell)
		}
		m.printf("|\n")
	}
}
