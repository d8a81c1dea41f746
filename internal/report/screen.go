package report

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/lipgloss"

	"whichwire/internal/report/outline"
)

// screenWidth is the most columns that terminal output takes, bar a word that is longer by itself.
const screenWidth = 100

// screen builds terminal output. Every method neutralises the text that it is given.
type screen struct {
	text                  strings.Builder
	plain, strong, subtle lipgloss.Style
}

// newScreen styles for w: a pipe, a file or NO_COLOR gets no escapes.
func newScreen(w io.Writer) *screen {
	plain := lipgloss.NewRenderer(w).NewStyle()
	return &screen{plain: plain, strong: plain.Bold(true), subtle: plain.Faint(true)}
}

func (s *screen) writeTo(w io.Writer) error {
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

func (s *screen) blank() { s.text.WriteByte('\n') }

func (s *screen) heading(title, rest string) {
	s.blank()
	s.paragraph("", title, rest, s.plain)
}

// paragraph wraps text after a prefix, with later lines lined up under the first. The lead is in bold.
func (s *screen) paragraph(prefix, lead, text string, style lipgloss.Style) {
	prefix = Visible(prefix)
	indent := lipgloss.Width(prefix)
	s.text.WriteString(prefix)
	column, leadWords := indent, len(strings.Fields(Visible(lead)))
	for i, word := range strings.Fields(Visible(lead + " " + text)) {
		width := lipgloss.Width(word)
		if i > 0 && column+1+width > screenWidth {
			s.text.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		} else if i > 0 {
			s.text.WriteByte(' ')
			column++
		}
		if i < leadWords {
			s.text.WriteString(s.strong.Render(word))
		} else {
			s.text.WriteString(style.Render(word))
		}
		column += width
	}
	s.blank()
}

const gutter = "  "

func (s *screen) table(t outline.Table) {
	widths := columnWidths(t)
	for column := len(t.Columns) - 1; column >= 0 && tableWidth(widths) > screenWidth; column-- {
		if t.Columns[column].Optional {
			t, widths = t.Without(column), slices.Delete(widths, column, column+1)
		}
	}
	// Long names give way before any figure does.
	for tableWidth(widths) > screenWidth {
		widest := slices.Index(widths, slices.Max(widths))
		if t.Columns[widest].Numeric {
			break
		}
		widths[widest]--
	}

	var names []string
	for _, column := range t.Columns {
		names = append(names, column.Name)
	}
	s.tableLine(t.Columns, widths, names, s.subtle)
	for _, row := range t.Rows {
		s.tableLine(t.Columns, widths, row.Cells, s.plain)
	}
}

func (s *screen) tableLine(columns []outline.Column, widths []int, cells []string, style lipgloss.Style) {
	var line string
	for i, cell := range cells {
		cell = shorten(Visible(cell), widths[i])
		padding := strings.Repeat(" ", widths[i]-lipgloss.Width(cell))
		if columns[i].Numeric {
			line += gutter + padding + cell
		} else {
			line += gutter + cell + padding
		}
	}
	s.text.WriteString(style.Render(strings.TrimRight(line, " ")) + "\n")
}

func shorten(text string, width int) string {
	if lipgloss.Width(text) <= width {
		return text
	}
	return lipgloss.NewStyle().MaxWidth(width-1).Render(text) + "…"
}

func columnWidths(t outline.Table) []int {
	widths := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		widths[i] = lipgloss.Width(Visible(column.Name))
		for _, row := range t.Rows {
			widths[i] = max(widths[i], lipgloss.Width(Visible(row.Cells[i])))
		}
	}
	return widths
}

func tableWidth(widths []int) (total int) {
	for _, width := range widths {
		total += len(gutter) + width
	}
	return total
}
