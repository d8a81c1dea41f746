package codegen

import (
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// steps prints the statements that move the variable v along a path from the message m.
type steps func(out *module, m *schema.Message, path schema.Path)

func (out *module) peek(w *workload.Workload, m *schema.Message, walk steps) {
	out.line("\nfunction peek%s(v) {", m.Ident.Pascal)
	if path := w.Peeks[m]; len(path) > 0 {
		walk(out, m, path)
		out.line("  return v;")
	} else {
		out.line("  return null;")
	}
	out.line("}")
}

// trees is for the libraries that decode to plain objects and arrays.
func trees(w *workload.Workload) []byte {
	out := newModule()
	out.line("\nexport const messages = new Map();")
	for _, m := range w.Messages() {
		out.peek(w, m, treeSteps)
		out.line(`messages.set("%[1]s", peek%[1]s);`, m.Ident.Pascal)
	}
	return out.Bytes()
}

func treeSteps(out *module, m *schema.Message, path schema.Path) {
	for _, f := range path {
		if m.Shape == schema.Record {
			// A missing "constructor" must not find Object's.
			out.line("  v = v != null && Object.hasOwn(v, %[1]s) ? v[%[1]s] : null;", quote(f.Key))
		}
		if f.List {
			out.line("  v = v?.[0];")
		}
		m = f.Message
	}
}

func protobufPeeks(w *workload.Workload, walk steps) []byte {
	out := newModule()
	out.line("\nexport const messages = new Map();")
	for _, m := range w.Messages() {
		out.peek(w, m, walk)
		out.line(`messages.set("%[1]s", { fullName: "%[2]s", peek: peek%[1]s });`, m.Ident.Pascal, m.FlatName())
	}
	return out.Bytes()
}

func protobufjsSteps(out *module, _ *schema.Message, path schema.Path) {
	for _, f := range path {
		out.line("  v = v?.%s%s;", f.Ident.Snake, first(f))
	}
}

func protobufESSteps(out *module, _ *schema.Message, path schema.Path) {
	for _, f := range path {
		if f.Oneof != nil {
			out.line(`  v = v?.%[1]s.case === "%[2]s" ? v.%[1]s.value : null;`, f.Oneof.Ident.Camel, f.Ident.Camel)
		} else {
			out.line("  v = v?.%s%s;", f.Ident.Camel, first(f))
		}
	}
}

func first(f *schema.Field) string {
	if f.List {
		return "[0]"
	}
	return ""
}
