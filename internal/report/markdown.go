package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"whichwire/internal/report/outline"
	"whichwire/internal/results"
)

// Markdown writes the report for a pull request: the answer and its steps in the open, and the evidence folded away.
func Markdown(w io.Writer, r *results.Results) error {
	o := outline.New(r)
	var m markdown
	m.printf("## whichwire: %s\n", o.Title)
	m.paragraph(o.Summary)
	if o.Answer != nil {
		m.answer(o.Answer)
		m.steps(o.Answer)
	}
	m.list("Checks of your server", o.Checks)
	for i, section := range slices.Concat(o.Ranking, o.Evidence) {
		if !slices.ContainsFunc(section.Figures, func(f outline.Figure) bool { return !f.PageOnly }) {
			continue
		}
		if i == 0 && (len(o.Ranking) > 0 || o.Answer == nil) {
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
	m.list("Skipped", o.Skipped)
	m.list("Failed", failedLines(r.Failed))
	m.list("Warnings", o.Warnings)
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

// prose writes a line, with its code as code.
func (m *markdown) prose(text string) {
	for _, span := range spans(strings.Join(strings.Fields(text), " ")) {
		escaped := markdownEscaper.Replace(Visible(span.Text))
		if span.Code {
			escaped = "<code>" + escaped + "</code>"
		}
		m.text.WriteString(escaped)
	}
	m.printf("\n")
}

func (m *markdown) paragraph(text string) { m.led("", text) }

// led writes a paragraph after a few words in bold.
func (m *markdown) led(lead, text string) {
	if text == "" {
		return
	}
	m.printf("\n")
	if lead != "" {
		m.printf("**%s** ", lead)
	}
	m.prose(text)
}

func (m *markdown) answer(a *outline.Answer) {
	m.printf("\n**%s**\n\n", a.Text)
	path := outline.Table{Columns: []outline.Column{{Name: "Step"}, {Name: a.WaitTitle, Numeric: true}, {Name: a.CostTitle, Numeric: true}, {Name: "Work"}}}
	add := func(name string, stop outline.Stop) {
		path.Add("", name, stop.Wait.String(), stop.Cost.String(), stop.Work)
	}
	add(a.Start.Text, a.Start)
	for _, stop := range a.Path {
		add(fmt.Sprintf("%d. %s", stop.Number, stop.Text), stop)
	}
	for _, stop := range a.Beyond {
		add("Not advised: "+stop.Text+" "+stop.Why, stop)
	}
	m.table(path)
	m.printf("\n")
	m.table(a.Figures)
	m.paragraph(a.Key)
	m.led("Observed:", a.Observed)
	m.led("Given:", a.Given)
	m.led("Assumed:", a.Assumed)
	m.led("How sure:", a.Confidence)
	m.list("In practice", a.Reasons)
	m.list("Caveats", a.Caveats)
	m.list("Also worth knowing", a.Notes)
}

func (m *markdown) steps(a *outline.Answer) {
	for _, guide := range a.Guides() {
		m.printf("\n### %s\n", guide.Title)
		for _, instruction := range guide.Instructions {
			m.led(instruction.Lead, instruction.Text)
			m.code(instruction.Code)
		}
	}
}

// code is an indented block, since nothing inside can end that, as three backticks would end a fenced one.
func (m *markdown) code(code string) {
	if lines := codeLines(code); len(lines) > 0 {
		m.text.WriteString("\n    " + strings.Join(lines, "\n    ") + "\n")
	}
}

func (m *markdown) list(title string, items []string) {
	if len(items) > 0 {
		m.printf("\n### %s\n\n", title)
	}
	for _, item := range items {
		m.printf("- ")
		m.prose(item)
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
