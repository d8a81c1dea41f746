package report

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/mitchellh/go-wordwrap"

	"whichwire/internal/report/outline"
)

// consoleWidth is the most columns that terminal output takes, bar a word that is longer by itself.
const consoleWidth = 100

// console builds terminal output. Every method neutralises the text that it is given.
type console struct {
	text                  strings.Builder
	plain, strong, subtle lipgloss.Style
}

// newConsole styles for w: a pipe, a file or NO_COLOR gets no escapes.
func newConsole(w io.Writer) *console {
	plain := lipgloss.NewRenderer(w).NewStyle()
	return &console{plain: plain, strong: plain.Bold(true), subtle: plain.Faint(true)}
}

func (s *console) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, s.text.String())
	return err
}

// Visible spells out the characters that would move the cursor, restyle a terminal or reorder a line.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (s *console) blank() { s.text.WriteByte('\n') }

func (s *console) heading(title, rest string) {
	s.blank()
	s.titled(title, rest)
}

func (s *console) titled(title, rest string) {
	if rest != "" {
		title += ":"
	}
	s.paragraph("", title, rest, s.plain)
}

func (s *console) paragraph(prefix, lead, text string, style lipgloss.Style) {
	s.text.WriteString(strings.Join(s.wrap(prefix, lead, text, style), ""))
}

// wrap breaks text after a prefix, with later lines lined up under the first. The lead is in bold.
func (s *console) wrap(prefix, lead, text string, style lipgloss.Style) (lines []string) {
	prefix, lead = Visible(prefix), oneLine(lead)
	indent := lipgloss.Width(prefix)
	bold := len(lead)
	for line := range strings.SplitSeq(wordwrap.WrapString(oneLine(lead+" "+text), uint(consoleWidth-indent)), "\n") {
		cut := max(0, min(bold, len(line)))
		lines = append(lines, prefix+s.strong.Render(line[:cut])+style.Render(line[cut:])+"\n")
		prefix, bold = strings.Repeat(" ", indent), bold-len(line)-1
	}
	return lines
}

// oneLine makes text visible, with one space between its words.
func oneLine(text string) string { return strings.Join(strings.Fields(Visible(text)), " ") }

const columnGap = "  "

// shortestLabel is the fewest columns that a row's name is cut to.
const shortestLabel = 24

func (s *console) table(t outline.Table) {
	if len(t.Columns) == 0 {
		return
	}
	t = spellMarks(t)
	widths := columnWidths(t)
	for column := len(t.Columns) - 1; column >= 0 && tableWidth(widths) > consoleWidth; column-- {
		if t.Columns[column].Optional {
			t, widths = t.Without(column), slices.Delete(widths, column, column+1)
		}
	}
	// Long names give way before any figure does.
	for tableWidth(widths) > consoleWidth {
		widest := t.LabelColumn()
		for i, column := range t.Columns {
			if !column.Numeric && widths[i] > widths[widest] {
				widest = i
			}
		}
		if widths[widest] <= shortestLabel {
			break
		}
		widths[widest]--
	}

	var marks, names []string
	for _, column := range t.Columns {
		marks, names = append(marks, string(column.Mark)), append(names, column.Name)
	}
	if strings.Join(marks, "") != "" {
		s.tableLine(t.Columns, widths, marks, s.strong)
	}
	s.tableLine(t.Columns, widths, names, s.subtle)
	for _, row := range t.Rows {
		style := s.plain
		if row.Marks[t.LabelColumn()] != "" {
			style = s.strong
		}
		s.tableLine(t.Columns, widths, row.Cells, style)
	}
}

func (s *console) tableLine(columns []outline.Column, widths []int, cells []string, style lipgloss.Style) {
	var line string
	for i, cell := range cells {
		cell = shorten(Visible(cell), widths[i])
		padding := strings.Repeat(" ", widths[i]-lipgloss.Width(cell))
		if columns[i].Numeric {
			line += columnGap + padding + cell
		} else {
			line += columnGap + cell + padding
		}
	}
	s.text.WriteString(style.Render(strings.TrimRight(line, " ")) + "\n")
}

func shorten(text string, width int) string {
	if lipgloss.Width(text) <= width {
		return text
	}
	// The end of a path, and a row's mark, say the most.
	head := (width - 1) / 3
	return ansi.Truncate(text, head, "") + "…" + ansi.TruncateLeft(text, lipgloss.Width(text)-(width-2-head), "")
}

func columnWidths(t outline.Table) []int {
	widths := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		widths[i] = max(lipgloss.Width(Visible(column.Name)), len(column.Mark))
		for _, row := range t.Rows {
			widths[i] = max(widths[i], lipgloss.Width(Visible(row.Cells[i])))
		}
	}
	return widths
}

func tableWidth(widths []int) (total int) {
	for _, width := range widths {
		total += len(columnGap) + width
	}
	return total
}
