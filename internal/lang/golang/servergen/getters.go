package servergen

import (
	"maps"
	"slices"
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// access writes one form's binding.Access.
func (w *writer) access(as form) error {
	record := w.Workload.Record
	w.P("var access%s = binding.Access{\nRules: []rules.Getter{", as.name())
	for _, name := range slices.Sorted(maps.Keys(w.Workload.Service.Rules)) {
		path, err := w.Workload.RulePath(name)
		if err != nil {
			return err
		}
		w.P("func(record any, c *rules.Check) {\nv := record.(%s)", as.messageType(record))
		w.getter(as, record, path, "v")
		w.P("},")
	}
	w.P("},")
	if key := w.Workload.KeyField; key != nil {
		w.P("Key: func(record any) string {\nv := record.(%s)", as.messageType(record))
		w.returnKey(as, record, key)
		w.P("},")
	}
	w.P("Inspect: func(record any, r *inspect.Report) { %s(record.(%s), r) },\n}\n", inspector(as, record), as.messageType(record))
	w.inspectors(as)
	return nil
}

func (w *writer) unique() string {
	w.variables++
	return strconv.Itoa(w.variables)
}

// getter writes the statements that show a rules.Check everything at the end of a path from the message in v.
func (w *writer) getter(as form, m *schema.Message, path schema.Path, v string) {
	f, rest := path[0], path[1:]
	if f.Unboxed() != nil {
		rest = nil
	}
	c := as.field(m, f, v, w.unique())
	if c.isSet != "" {
		w.P("if %s {", c.isSet)
		defer w.P("} else {\nc.Missing()\n}")
	}
	value := scalarOf(f)
	if !f.Singular() {
		if len(rest) == 0 {
			w.P("c.Length(%s)", c.length)
			if f.IsMap() || f.Message != nil || f.Kind == protoreflect.BytesKind {
				return
			}
		}
		w.P("%s", c.loop)
		defer w.P("}")
	}
	switch {
	case len(rest) > 0:
		inner := "v" + w.unique()
		w.P("%s := %s", inner, as.pointer(c.element))
		w.getter(as, f.Message, rest, inner)
	case value.Message != nil:
		w.P("c.Present(true)")
	case value.Kind == protoreflect.BytesKind:
		w.P("c.Length(len(%s))", c.element)
	default:
		w.scalarGetter(as, f, c.element)
	}
}

func (w *writer) scalarGetter(as form, f *schema.Field, element string) {
	value, zero := scalarOf(f), "0"
	switch {
	case value.Kind == protoreflect.StringKind:
		if f.Singular() {
			w.P("c.Length(len(%s))", element)
		}
		w.P("c.Text(%s)", element)
		return
	case value.Kind == protoreflect.BoolKind:
		zero = "false"
	case value.Enum != nil:
		element = as.number(value, element)
	}
	if f.Singular() && !f.Optional {
		w.P("c.Present(%s != %s)", element, zero)
	}
	switch {
	case value.Kind == protoreflect.BoolKind:
		w.P("c.Bool(%s)", element)
	case value.Kind == protoreflect.FloatKind:
		w.P("c.Float32(%s)", element)
	case value.Kind == protoreflect.DoubleKind:
		w.P("c.Float(%s)", element)
	case schema.IsUnsigned(value.Kind):
		w.P("c.Uint(uint64(%s))", element)
	default:
		w.P("c.Int(int64(%s))", element)
	}
}

// returnKey writes the statements that return a field of the message in v as text.
func (w *writer) returnKey(as form, m *schema.Message, f *schema.Field) {
	c := as.field(m, f, "v", "")
	if c.isSet != "" {
		w.P("if !(%s) {\nreturn \"\"\n}", c.isSet)
	}
	switch kind := scalarOf(f).Kind; {
	case schema.IsSigned(kind):
		w.P("return strconv.FormatInt(int64(%s), 10)", c.element)
	case schema.IsUnsigned(kind):
		w.P("return strconv.FormatUint(uint64(%s), 10)", c.element)
	default:
		w.P("return %s", c.element)
	}
}
