package servergen

import (
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/schema"
)

func inspector(as form, m *schema.Message) string { return "inspect" + as.name() + m.Ident.Pascal }

// inspectors writes the functions that walk a record through an inspect.Report.
func (w *writer) inspectors(as form) {
	for i, m := range reachable(w.Workload.Record) {
		if i > 0 && isInline(m) {
			continue
		}
		w.P("func %s(v %s, r *inspect.Report) {", inspector(as, m), as.messageType(m))
		w.P("if !r.Enter(%q, unsafe.Sizeof(*v)) {\nreturn\n}", m.Desc.Name())
		if isInline(m) {
			w.inspectMessage(as, m, "the record", "*v")
		} else {
			w.inspectFields(as, m, "v")
		}
		w.P("r.Leave()\n}\n")
	}
}

func (w *writer) inspectFields(as form, m *schema.Message, v string) {
	_, plain := as.(plainForm)
	for _, f := range m.Fields {
		label := string(m.Desc.Name()) + "." + f.Key
		c := as.field(m, f, v, w.unique())
		if !f.Singular() {
			w.P("r.Bytes += %d * %s", elementBytes(f), c.length)
			if plain && codegen.KeepsEmpty(m, f) {
				w.P("r.Doubt(%s == nil)", w.Select(m, f, "*"+v))
			}
		}
		textKeys := f.MapKey == protoreflect.StringKind
		if !needsInspection(scalarOf(f)) && !textKeys {
			continue
		}
		if c.isSet != "" {
			w.P("if %s {", c.isSet)
		} else if c.loop != "" {
			w.P("%s", c.loop)
		}
		if textKeys {
			w.P("r.Text(%q, %s)", label, c.key)
		} else if f.IsMap() {
			w.P("_ = %s", c.key)
		}
		w.inspectElement(as, f, label, c.element)
		if c.isSet != "" || c.loop != "" {
			w.P("}")
		}
	}
	// Only Protobuf's own types make a second member of a oneof impossible.
	if _, exclusive := as.(protoForm); !exclusive {
		for _, oneof := range m.Oneofs {
			var members []string
			for _, f := range oneof.Fields {
				members = append(members, as.field(m, f, v, "").isSet)
			}
			w.P("r.Oneof(%q, %s)", string(m.Desc.Name())+"."+oneof.Ident.Snake, strings.Join(members, ", "))
		}
	}
}

// elementBytes is about the memory of a list's or a map's element, beyond what inspecting it counts.
func elementBytes(f *schema.Field) int {
	switch {
	case f.IsMap():
		return 64
	case f.Message != nil && !isInline(f.Message):
		return 8
	case f.Message != nil || f.Kind == protoreflect.StringKind || f.Kind == protoreflect.BytesKind || f.Enum != nil:
		return 24
	default:
		return 8
	}
}

func needsInspection(f *schema.Field) bool {
	return f.Kind != protoreflect.BoolKind && !schema.IsSigned(f.Kind) && !schema.IsUnsigned(f.Kind)
}

func (w *writer) inspectElement(as form, f *schema.Field, label, element string) {
	_, plain := as.(plainForm)
	// An implicit field that is left out, or null, when it holds nothing has a zero of its own notation.
	mayBeBlank := f.Singular() && !f.Optional && f.Unset != schema.Written
	switch value := scalarOf(f); {
	case value.Message != nil:
		w.inspectMessage(as, value.Message, label, element)
	case value.Enum != nil:
		var numbers []string
		for _, v := range value.Enum.Values {
			numbers = append(numbers, strconv.Itoa(int(v.Number)))
		}
		w.P("switch %s {\ncase %s:\ndefault:\nr.Doubt(true)\n}", as.number(value, element), strings.Join(numbers, ", "))
		if name := w.ElementType(value); plain && name != "int32" {
			blank := ""
			if mayBeBlank {
				blank = element + ` != "" && `
			}
			w.P("r.Doubt(%s%s != %s_Of(%s))", blank, element, name, as.number(value, element))
		}
	case value.Kind == protoreflect.StringKind:
		w.P("r.Text(%q, %s)", label, element)
	case value.Kind == protoreflect.BytesKind:
		w.P("r.Bytes += len(%s)", element)
		if plain && !mayBeBlank {
			w.P("r.Doubt(%s == nil)", element)
		}
	case schema.IsFloat(value.Kind):
		w.P("r.Float(%q, float64(%s))", label, element)
	default:
		w.P("_ = %s", element)
	}
}

func (w *writer) inspectMessage(as form, m *schema.Message, label, element string) {
	_, plain := as.(plainForm)
	switch {
	case m.Shape == schema.Timestamp && plain:
		w.P("r.Time(%q, %s)", label, element)
	case m.Shape == schema.Timestamp:
		w.P("r.Timestamp(%q, inspect.SpanOf(%s))", label, as.seconds(m, element))
	case m.Shape == schema.Duration:
		w.P("r.Duration(%q, inspect.SpanOf(%s))", label, as.seconds(m, element))
	case m.Shape == schema.Opaque:
		w.P("_ = %s\nr.Doubt(true)", element)
	case isInline(m):
		inner := "v" + w.unique()
		w.P("%s := %s\n_ = %[1]s", inner, as.pointer(element))
		w.inspectFields(as, m, inner)
	default:
		w.P("%s(%s, r)", inspector(as, m), as.pointer(element))
	}
}
