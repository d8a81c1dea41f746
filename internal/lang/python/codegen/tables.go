package codegen

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/lang/generating/fbtable"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

const tablesPrelude = `
by_key = attrgetter("key")


def text(raw):
    return None if raw is None else raw.decode()`

// tables calls flatc's accessors and builder functions as its tutorial does. Each table gets read (to a
// plain object, never timed), build and visit.
func tables(w *workload.Workload) []byte {
	out := newModule()
	out.line("from operator import attrgetter\nfrom types import SimpleNamespace as _Value\n")
	all := fbtable.Tables(w.Schema)
	for _, t := range all {
		out.line("from %s import %s", schema.Package, t.Name)
	}
	out.line("%s", tablesPrelude)
	for _, t := range all {
		out.read(t)
		out.build(t)
		out.visit(t)
	}
	out.line("\n\nMESSAGES = {}")
	for _, m := range w.Messages() {
		out.peekTable(m, fbtable.Steps(w.Peeks[m]))
		out.line("\n\nMESSAGES[%[1]q] = (%[1]s.%[1]s.GetRootAs, read_%[1]s, build_%[1]s, visit_%[1]s, peek_%[1]s)", m.Ident.Pascal)
	}
	return out.Bytes()
}

func (out *module) peekTable(m *schema.Message, steps []fbtable.Slot) {
	out.line("\n\ndef peek_%s(t):", m.Ident.Pascal)
	for _, s := range steps {
		if s.Vector {
			out.line("    t = t.%[1]s(0) if t and t.%[1]sLength() else None", s.Ident.Pascal)
		} else {
			out.line("    t = t and t.%s()", s.Ident.Pascal)
		}
	}
	switch {
	case len(steps) == 0:
		out.line("    return None")
	case steps[len(steps)-1].Kind == protoreflect.StringKind:
		out.line("    return text(t)")
	default:
		out.line("    return t")
	}
}

// get reads the slot of t, or its element i. A table goes to the function named by prefix and its type.
func get(s fbtable.Slot, prefix string) string {
	value := "t." + s.Ident.Pascal + "()"
	if s.Vector {
		value = "t." + s.Ident.Pascal + "(i)"
	}
	switch s.Kind {
	case protoreflect.MessageKind:
		return prefix + s.Type + "(" + value + ")"
	case protoreflect.StringKind:
		return "text(" + value + ")"
	default:
		return value
	}
}

func (out *module) read(t fbtable.Table) {
	out.line("\n\ndef read_%s(t):\n    return t and _Value(", t.Name)
	for _, s := range t.Slots {
		switch {
		case s.Vector:
			out.line("        %s=[%s for i in range(t.%sLength())],", s.Ident.Snake, get(s, "read_"), s.Ident.Pascal)
		case s.Kind == protoreflect.BytesKind:
			out.line("        %s=None if t.%[2]sIsNone() else bytes(map(t.%[2]s, range(t.%[2]sLength()))),", s.Ident.Snake, s.Ident.Pascal)
		default:
			out.line("        %s=%s,", s.Ident.Snake, get(s, "read_"))
		}
	}
	out.line("    )")
}

func (out *module) visit(t fbtable.Table) {
	out.line("\n\ndef visit_%s(t):\n    if t is None:\n        return", t.Name)
	for _, s := range t.Slots {
		switch {
		case s.Vector:
			out.line("    for i in range(t.%sLength()):\n        %s", s.Ident.Pascal, get(s, "visit_"))
		case s.Kind == protoreflect.BytesKind:
			out.line("    t.%sLength()", s.Ident.Pascal)
		default:
			out.line("    %s", get(s, "visit_"))
		}
	}
}

func (out *module) build(t fbtable.Table) {
	out.line("\n\ndef build_%s(b, v):", t.Name)
	if t.Struct {
		out.line("    return %[1]s.Create%[1]s(b, v.seconds, v.nanos)", t.Name)
		return
	}
	for _, s := range t.Slots {
		if !s.IsOffset() {
			continue
		}
		out.line("    if %s:", present(s))
		if s.Vector {
			out.buildVector(t, s)
		} else {
			out.line("        at_%s = %s", s.Ident.Snake, create(s, "v."+s.Ident.Snake))
		}
	}
	out.line("    %[1]s.%[1]sStart(b)", t.Name)
	for _, s := range t.BuildOrder() {
		add := fmt.Sprintf("%[1]s.%[1]sAdd%[2]s", t.Name, s.Ident.Pascal)
		switch {
		case s.IsOffset():
			out.line("    if %s:\n        %s(b, at_%s)", present(s), add, s.Ident.Snake)
		case s.Struct || s.Nullable:
			out.line("    if %s:\n        %s(b, %s)", present(s), add, create(s, "v."+s.Ident.Snake))
		default:
			out.line("    %s(b, v.%s)", add, s.Ident.Snake)
		}
	}
	out.line("    return %[1]s.%[1]sEnd(b)", t.Name)
}

func present(s fbtable.Slot) string {
	if s.Vector {
		return "v." + s.Ident.Snake
	}
	return "v." + s.Ident.Snake + " is not None"
}

var prepends = map[protoreflect.Kind]string{
	protoreflect.BoolKind: "Bool", protoreflect.Int32Kind: "Int32", protoreflect.Uint32Kind: "Uint32",
	protoreflect.Int64Kind: "Int64", protoreflect.Uint64Kind: "Uint64", protoreflect.FloatKind: "Float32",
	protoreflect.DoubleKind: "Float64",
}

func (out *module) buildVector(t fbtable.Table, s fbtable.Slot) {
	items := "v." + s.Ident.Snake
	if s.MapKey != 0 {
		items = "sorted(" + items + ", key=by_key)" // code points sort as their UTF-8 does
	}
	var prepend string
	switch {
	case s.Struct:
		prepend = create(s, "e")
	case s.Kind == protoreflect.EnumKind:
		prepend = fmt.Sprintf("b.PrependInt%d(e)", 8*s.ElementSize)
	case prepends[s.Kind] != "":
		prepend = "b.Prepend" + prepends[s.Kind] + "(e)"
	default:
		out.line("        offsets = [%s for e in %s]", create(s, "e"), items)
		items, prepend = "offsets", "b.PrependUOffsetTRelative(e)"
	}
	out.line(`        %[1]s.%[1]sStart%[2]sVector(b, len(%[3]s))
        for e in reversed(%[3]s):
            %[4]s
        at_%[5]s = b.EndVector()`, t.Name, s.Ident.Pascal, items, prepend, s.Ident.Snake)
}

// create is the call that writes one value and gives its offset. A scalar stands for itself.
func create(s fbtable.Slot, value string) string {
	switch s.Kind {
	case protoreflect.MessageKind:
		return fmt.Sprintf("build_%s(b, %s)", s.Type, value)
	case protoreflect.StringKind:
		// Given a str that isn't ASCII, CreateString lengthens the buffer, which a reused builder keeps.
		return "b.CreateString(" + value + ".encode())"
	case protoreflect.BytesKind:
		return "b.CreateByteVector(" + value + ")"
	default:
		return value
	}
}
