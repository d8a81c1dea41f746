package codegen

import (
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Catalog generates the file that shows the runner and the server their way around the models.
// Harness's types are named in full, since a model may have the same name.
func Catalog(w *workload.Workload) []byte {
	s := newSource("Foundation", "Harness", "Wire")
	s.line("")
	s.line("public func catalog() -> Harness.Catalog {")
	var names []string
	for i, m := range w.Messages() {
		inModel, inJSON := "_ in nil", "nil"
		if path := w.Peeks[m]; len(path) > 0 {
			inModel, inJSON = "$0"+peekChain(path), jsonPath(m, path)
		}
		names = append(names, fmt.Sprintf("message%d", i))
		s.line("let %s = Harness.Message<%s>(", names[i], messageType(m))
		s.line("%s,", Literal(m.Ident.Pascal))
		s.line("jsonPath: %s,", inJSON)
		s.line("read: { %s }", inModel)
		s.line(")")
	}
	s.line("let records = Harness.Records(")
	s.line("root: %s,", names[0])
	s.line("record: %s,", names[slices.Index(w.Messages(), w.Record)])
	s.records(w)
	s.line(")")
	s.line("return Harness.Catalog(")
	s.line("messages: [%s],", strings.Join(names, ", "))
	s.line("records: records,")
	s.line("holdsAny: %t", slices.ContainsFunc(w.Schema.Messages, (*schema.Message).IsAny))
	s.line(")")
	s.line("}")
	return s.text.Bytes()
}

func (s *source) records(w *workload.Workload) {
	if len(w.List) == 0 {
		s.line("all: { [$0] },")
		s.line("page: nil")
		return
	}
	var steps []string
	for _, f := range w.List {
		steps = append(steps, member(f.Ident))
	}
	list := "root." + strings.Join(steps, "?.")
	elements := list
	if len(steps) > 1 {
		elements = "(" + list + " ?? [])"
	}
	if w.List.Last().Message != nil {
		s.line("all: { root in %s },", elements)
	} else {
		s.line("all: { root in")
		s.line("%s.map { element in", elements)
		s.line("var record = %s()", messageType(w.Record))
		s.line("record.%s = element", member(w.Record.Fields[0].Ident))
		s.line("return record")
		s.line("}")
		s.line("},")
	}
	s.line("page: { root, range in")
	s.line("var page = root")
	s.line("page%s = Array(%s[range])", strings.TrimPrefix(list, "root"), elements)
	s.line("return page")
	s.line("}")
}

// peekChain follows a path through the models, as in .tasks.first?.id.
func peekChain(path schema.Path) string {
	var chain strings.Builder
	for _, f := range path {
		chain.WriteString("." + member(f.Ident))
		if f.List {
			chain.WriteString(".first")
		}
		if f.List || f.Optional {
			chain.WriteString("?")
		}
	}
	return strings.TrimSuffix(chain.String(), "?")
}

// jsonPath follows it through JSON, where a Wrapper leaves no trace.
func jsonPath(m *schema.Message, path schema.Path) string {
	var steps []string
	for _, f := range path {
		if m.Shape == schema.Record {
			steps = append(steps, ".member("+Literal(f.Key)+")")
		}
		if f.List {
			steps = append(steps, ".first")
		}
		m = f.Message
	}
	return fmt.Sprintf("JSONPath([%s], to: %s.self)", strings.Join(steps, ", "), spelledElement(path.Last()))
}
