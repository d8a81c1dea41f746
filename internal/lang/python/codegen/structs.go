package codegen

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// dialect is what differs between the Structs for JSON and those for MessagePack.
type dialect struct {
	float  string
	quotes bool // whether a Quoted integer is a string
}

var (
	jsonDialect    = dialect{float: `float | typing.Literal["NaN", "Infinity", "-Infinity"]`, quotes: true}
	msgpackDialect = dialect{float: "float"}
)

const structsPrelude = `from __future__ import annotations

import datetime
import enum
import typing

import msgspec

_Float = %s`

const anything = "typing.Any"

// structPrinter prints msgspec Structs in the user's JSON shape.
type structPrinter struct {
	*module
	dialect
	untyped bool
	// open holds the wrappers whose types are being spelled, to catch one that holds itself.
	open []*schema.Message
}

func structs(w *workload.Workload, d dialect) []byte {
	p := structPrinter{module: newModule(), dialect: d}
	p.line(structsPrelude, d.float)
	for _, e := range w.Schema.Enums {
		p.line("\n\nclass %s(enum.Enum):", e.Ident.Pascal)
		for _, value := range e.Values {
			p.line("    %s = %s", value.Ident.Pascal, quote(value.Name))
		}
	}
	for _, m := range w.Schema.Messages {
		if isStruct(m) {
			p.class(m)
		}
	}
	p.line("\n\nMESSAGES = {}")
	for _, m := range w.Messages() {
		part, steps := p.part("_"+m.Ident.Pascal+"Peek", m, w.Peeks[m])
		p.peek(w, m, steps)
		p.line("\n\nMESSAGES[%q] = (%s, %s, peek_%s)", m.Ident.Pascal, p.messageType(m), part, m.Ident.Snake)
	}
	p.line("UNTYPED = %s", map[bool]string{true: "True", false: "False"}[p.untyped])
	return p.Bytes()
}

// isStruct reports whether m is a record whose every key msgspec accepts as a field's name.
func isStruct(m *schema.Message) bool {
	return m.Shape == schema.Record && !slices.ContainsFunc(m.Fields, func(f *schema.Field) bool {
		return strings.ContainsFunc(f.Key, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })
	})
}

// reserved are the names that a class's annotations and defaults use, which a field would hide.
var reserved = schema.Reserved{"bytes", "datetime", "dict", "list", "msgspec", "str", "typing"}

func attribute(f *schema.Field) string { return reserved.Escape(f.Ident.Snake) }

func (p *structPrinter) member(f *schema.Field, annotation, unset string) {
	if f.Key != attribute(f) {
		unset = fmt.Sprintf("msgspec.field(default=%s, name=%s)", unset, quote(f.Key))
	}
	p.line("    %s: %s = %s", attribute(f), annotation, unset)
}

func (p *structPrinter) class(m *schema.Message) {
	// msgspec's performance tips: data that holds no cycle needn't be tracked by the collector.
	p.line("\n\nclass %s(msgspec.Struct, gc=False):", m.Ident.Pascal)
	if len(m.Fields) == 0 {
		p.line("    pass")
	}
	for _, f := range m.Fields {
		switch annotation := container(f, p.elementType(f)); f.Unset {
		case schema.Omitted:
			p.member(f, annotation+" | msgspec.UnsetType", "msgspec.UNSET")
		case schema.Null:
			p.member(f, annotation, "None")
		default:
			p.member(f, annotation, p.zero(f))
		}
	}
}

// part prints Structs that have only the fields on the path, since msgspec skips the others without
// building them. It returns the type to decode m as, and the steps to the value.
func (p *structPrinter) part(name string, m *schema.Message, path schema.Path) (annotation, steps string) {
	if len(path) == 0 {
		return anything, ""
	}
	if !isStruct(m) && m.Shape != schema.Wrapper {
		return anything, treeSteps(m, path)
	}
	f := path[0]
	annotation, steps = p.part(name, f.Message, path[1:])
	if f.List {
		annotation, steps = "list["+annotation+"]", "[0]"+steps
	}
	if m.Shape == schema.Wrapper {
		return orNone(annotation), steps
	}
	class := fmt.Sprintf("%s%d", name, len(path))
	p.line("\n\nclass %s(msgspec.Struct):", class)
	p.member(f, orNone(annotation), "None")
	return class, "." + attribute(f) + steps
}

func orNone(annotation string) string {
	if annotation == anything || strings.HasSuffix(annotation, " | None") {
		return annotation
	}
	return annotation + " | None"
}

// container returns the annotation of a field, given that of one of its values.
func container(f *schema.Field, annotation string) string {
	switch {
	case f.List:
		annotation = "list[" + annotation + "]"
	case f.IsMap():
		annotation = "dict[str, " + annotation + "]"
	}
	if f.Optional || f.Unset == schema.Null {
		return orNone(annotation)
	}
	return annotation
}

func (p *structPrinter) elementType(f *schema.Field) string {
	switch {
	case f.Message != nil:
		return p.messageType(f.Message)
	case f.Enum != nil && f.Enum.WellKnown:
		return anything // always null
	case f.Enum != nil && !f.EnumNumbers:
		return f.Enum.Ident.Pascal + " | int" // a number that has no name stays a number
	case f.Kind == protoreflect.BoolKind:
		return "bool"
	case f.Kind == protoreflect.BytesKind:
		return "bytes"
	case schema.IsFloat(f.Kind):
		return "_Float"
	case f.Kind == protoreflect.StringKind, f.Quoted && p.quotes:
		return "str"
	default:
		return "int"
	}
}

func (p *structPrinter) messageType(m *schema.Message) string {
	switch {
	case isStruct(m):
		return m.Ident.Pascal
	case m.Shape == schema.Timestamp:
		return "datetime.datetime"
	case m.Shape == schema.Duration:
		return "str" // msgspec spells a timedelta as ISO 8601 does, not as "1.5s"
	case m.Shape == schema.Wrapper && !slices.Contains(p.open, m):
		p.open = append(p.open, m)
		defer func() { p.open = p.open[:len(p.open)-1] }()
		return container(m.Fields[0], p.elementType(m.Fields[0]))
	default:
		p.untyped = true
		return anything
	}
}

// zero is the default of a field whose zero is written.
func (p *structPrinter) zero(f *schema.Field) string {
	switch {
	case f.List:
		return "[]"
	case f.IsMap():
		return "{}"
	case f.Enum != nil && !f.EnumNumbers:
		if i := slices.IndexFunc(f.Enum.Values, func(v schema.EnumValue) bool { return v.Number == 0 }); i >= 0 {
			return f.Enum.Ident.Pascal + "." + f.Enum.Values[i].Ident.Pascal
		}
	case f.Kind == protoreflect.BoolKind:
		return "False"
	case f.Kind == protoreflect.BytesKind:
		return `b""`
	case f.Kind == protoreflect.StringKind:
		return `""`
	case schema.IsFloat(f.Kind):
		return "0.0"
	case f.Quoted && p.quotes:
		return `"0"`
	}
	return "0"
}
