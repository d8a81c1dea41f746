// Package evolve changes a schema that the user keeps. It only ever inserts text, so their names,
// numbers, comments and layout stay.
package evolve

import (
	"cmp"
	"slices"
	"strings"
)

// edits collects the insertions into one text.
type edits struct {
	text       string
	insertions []insertion
}

type insertion struct {
	at   int
	text string
}

func (e *edits) insert(at int, text string) {
	if strings.Contains(e.text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	e.insertions = append(e.insertions, insertion{at, text})
}

// endBlock adds lines to the block whose closing brace is at the given offset, indented like its last line.
func (e *edits) endBlock(brace int, lines []string) {
	if len(lines) == 0 {
		return
	}
	start := strings.LastIndexByte(e.text[:brace], '\n') + 1
	outer := indentAt(e.text, brace)
	inner := indentAt(e.text, len(strings.TrimRight(e.text[:brace], " \t\r\n")))
	if len(inner) <= len(outer) {
		inner = outer + "  "
	}
	added := inner + strings.Join(lines, "\n"+inner) + "\n"
	if start+len(outer) == brace {
		e.insert(start, added)
	} else {
		e.insert(brace, "\n"+added+outer)
	}
}

// indentAt returns the white space that starts the line of an offset.
func indentAt(text string, at int) string {
	line := text[strings.LastIndexByte(text[:at], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (e *edits) endFile(text string) {
	if text != "" && !strings.HasSuffix(e.text, "\n") {
		text = "\n" + text
	}
	e.insert(len(e.text), text)
}

func (e *edits) apply() string {
	slices.SortStableFunc(e.insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var out strings.Builder
	copied := 0
	for _, in := range e.insertions {
		out.WriteString(e.text[copied:in.at] + in.text)
		copied = in.at
	}
	return out.String() + e.text[copied:]
}
