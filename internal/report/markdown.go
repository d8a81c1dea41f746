package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/report/outline"
	"whichwire/internal/results"
)

// Markdown writes the report for a pull request: the answer in the open, and each stage folded away.
func Markdown(w io.Writer, r *results.Results) error {
	o := outline.New(r)
	var m markdown
	m.printf("## whichwire: %s\n", o.Title)
	if o.Decision != nil {
		m.decision(o.Decision)
	} else {
		m.paragraph(o.Summary)
	}
	if o.Verdict != nil {
		if o.Decision != nil {
			m.printf("\n### %s\n", o.Verdict.Title)
		}
		m.printf("\n")
		for _, goal := range o.Verdict.Goals {
			m.printf("- **%s: %s** %s\n", goal.Name, goal.Headline, goal.Reason)
		}
		m.paragraph(o.Verdict.Situation)
		m.list(o.Verdict.ConditionsTitle, o.Verdict.Conditions)
		m.list("Caveats", o.Verdict.Caveats)
	}
	for i, section := range slices.Concat(o.Ranking, o.Stages) {
		if !slices.ContainsFunc(section.Figures, func(f outline.Figure) bool { return !f.PageOnly }) {
			continue
		}
		if i == 0 && (len(o.Ranking) > 0 || o.Verdict == nil && o.Decision == nil) {
			m.printf("\n<details open>")
		} else {
			m.printf("\n<details>")
		}
		m.printf("<summary>%s</summary>\n\n%s\n", section.Title+syntheticLabel(section), section.Intro)
		for _, figure := range section.Figures {
			if figure.PageOnly {
				continue
			}
			m.printf("\n#### %s\n\n", figure.Title)
			m.table(figure.Table)
			for _, note := range figure.Notes {
				m.paragraph(note)
			}
		}
		m.paragraph(section.Rest)
		m.printf("\n</details>\n")
	}

	var facts []string
	for _, fact := range o.Facts {
		facts = append(facts, fact.Name+": "+fact.Value)
	}
	m.list("Skipped", skippedLines(r.Skipped))
	m.list("Failed", failedLines(r.Failed))
	m.list("Warnings", messages(r.Warnings))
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

func (m *markdown) paragraph(text string) {
	if text != "" {
		m.printf("\n%s\n", text)
	}
}

func (m *markdown) decision(d *outline.Decision) {
	m.printf("\n**%s**\n\n", d.Text)
	m.table(d.Table())
	m.paragraph(d.ShortList)
	m.paragraph(strings.Join(d.Reasons, " "))
	m.printf("\n")
	for _, fact := range d.Basis {
		m.printf("- **%s:** %s\n", fact.Name, fact.Value)
	}
	m.paragraph(strings.Join(d.Notes, " "))
	m.printf("\n### The set-up\n\n")
	m.table(d.Setup)
	if len(d.Clients.Rows) > 0 {
		m.printf("\n")
		m.table(d.Clients)
	}
	if len(d.Steps) > 0 {
		m.printf("\n### Next steps\n")
	}
	for i, step := range d.Steps {
		m.printf("\n**%s.** %s\n", strconv.Itoa(i+1), step.Text)
		// Nothing inside an indented block can end it, as three backticks would end a fenced one.
		if lines := codeLines(step.Code); len(lines) > 0 {
			m.text.WriteString("\n    " + strings.Join(lines, "\n    ") + "\n")
		}
	}
	m.list("Also worth knowing", d.MoreReasons)
	m.list("Caveats", d.Caveats)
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
		m.printf("| %s ", spellMark(column.Name, column.Mark, column))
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
