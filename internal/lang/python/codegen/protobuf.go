package codegen

import (
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// protobuf holds the visitors that make upb create a Python object for every value. CPython drops no
// unused expression, so naming a field is enough to read it.
func protobuf(w *workload.Workload) []byte {
	out := newModule()
	for _, m := range w.Schema.Messages {
		out.visitMessage(m)
	}
	out.line("\n\nMESSAGES = {}")
	for _, m := range w.Messages() {
		steps := ""
		for _, f := range w.Peeks[m] {
			steps += "." + f.Ident.Snake + first(f)
		}
		out.peek(w, m, steps)
		out.line("\n\nMESSAGES[%q] = (%q, visit_%[3]s, peek_%[3]s)", m.Ident.Pascal, m.FlatName(), m.Ident.Snake)
	}
	return out.Bytes()
}

func (out *module) visitMessage(m *schema.Message) {
	out.line("\n\ndef visit_%s(m):", m.Ident.Snake)
	if len(m.Fields) == 0 {
		out.line("    pass")
	}
	for _, f := range m.Fields {
		field := "m." + f.Ident.Snake
		switch {
		case f.Oneof != nil:
		case f.IsMap():
			// items() is written in Python, and is slower than looking each key up.
			out.line("    entries = %s\n    for key in entries:\n        %s", field, visitValue(f, "entries[key]"))
		case f.List && f.Message != nil:
			out.line("    for item in %s:\n        %s", field, visitValue(f, "item"))
		case f.List:
			out.line("    %s[:]", field)
		case f.Message != nil:
			out.line("    if m.HasField(%q):\n        %s", f.Ident.Snake, visitValue(f, field))
		default:
			out.line("    %s", field)
		}
	}
	for _, oneof := range m.Oneofs {
		out.line("    match m.WhichOneof(%q):", oneof.Ident.Snake)
		for _, f := range oneof.Fields {
			out.line("        case %q:\n            %s", f.Ident.Snake, visitValue(f, "m."+f.Ident.Snake))
		}
	}
}

func visitValue(f *schema.Field, value string) string {
	if f.Message == nil {
		return value
	}
	return "visit_" + f.Message.Ident.Snake + "(" + value + ")"
}
