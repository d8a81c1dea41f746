package codegen

import (
	"strings"

	"whichwire/internal/schema"
)

func (m *Model) plainFile() *File {
	out := NewFile("plain")
	local := func(goType string) string { return strings.ReplaceAll(goType, "plain.", "") }
	for _, message := range m.Workload.Schema.Messages {
		switch {
		case message.Shape == schema.Timestamp:
			out.P("type %s = time.Time\n", message.Ident.Pascal)
		case isAlias(message):
			out.P("type %s = %s\n", message.Ident.Pascal, local(m.FieldType(message.Fields[0])))
		default:
			out.P("type %s struct {", message.Ident.Pascal)
			for _, f := range message.Fields {
				tags := ""
				if m.forms[message] != asTree {
					tags = tag(f.Key, f.Unset == schema.Omitted, f.Quoted && f.Singular())
				}
				out.P("%s %s %s", f.Ident.Pascal, local(m.FieldType(f)), tags)
			}
			out.P("}\n")
		}
	}
	for _, e := range m.Workload.Schema.Enums {
		writeEnum(out, e)
	}
	return out
}

// writeEnum writes an enum as its JSON name, which every library reads and writes with no help.
func writeEnum(out *File, e *schema.Enum) {
	name := e.Ident.Pascal
	out.P("type %s string\n", name)
	out.P("func (e %s) Number() int32 {\nswitch e {", name)
	for _, value := range e.Values {
		out.P("case %q:\nreturn %d", value.Name, value.Number)
	}
	out.P("}\nreturn codec.UnnamedNumber(%q, string(e))\n}\n", e.Desc.Name())
	out.P("func %s_Of(number int32) %[1]s {\nswitch number {", name)
	for _, value := range e.Values {
		out.P("case %d:\nreturn %q", value.Number, value.Name)
	}
	out.P("}\nreturn %s(%s.Itoa(int(number)))\n}\n", name, out.Import("strconv"))
	out.P("func %s_UnlessZero(number int32) %[1]s {\nif number == 0 {\nreturn \"\"\n}\nreturn %[1]s_Of(number)\n}\n", name)
}

// conversion describes how one field is copied between two models that both use slices, maps and pointers.
type conversion struct {
	from, to string
	// keyType and elementType are those of the target.
	keyType, elementType string
	key, element         func(v string) string
	keepEmpty            bool
}

func unchanged(v string) string { return v }

func (c conversion) write(out *File, f *schema.Field) {
	if c.key == nil {
		c.key = unchanged
	}
	target := container(f, c.keyType, c.elementType)
	same := c.element("v") == "v" && c.key("v") == "v"
	switch {
	case same:
		out.P("%s = %s", c.to, c.from)
		if c.keepEmpty && !f.Singular() {
			out.P("if %s == nil {\n%[1]s = %s{}\n}", c.to, target)
		}
	case f.Singular() && f.Optional:
		out.P("if %s != nil {\n%s = new(%s)\n}", c.from, c.to, c.element("*"+c.from))
	case f.Singular():
		out.P("%s = %s", c.to, c.element(c.from))
	default:
		if !c.keepEmpty {
			out.P("if len(%s) > 0 {", c.from)
		}
		out.P("%s = make(%s, len(%s))", c.to, target, c.from)
		if f.List {
			out.P("for i := range %s {\n%s[i] = %s\n}", c.from, Operand(c.to), c.element(Operand(c.from)+"[i]"))
		} else {
			out.P("for key, value := range %s {\n%s[%s] = %s\n}", c.from, Operand(c.to), c.key("key"), c.element("value"))
		}
		if !c.keepEmpty {
			out.P("}")
		}
	}
}
