package codegen

import (
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// scalarKind names the codec.Kind of the field at a path's end. An enum reads as its number.
func scalarKind(f *schema.Field) (kind, goType string) {
	switch {
	case f.Kind == protoreflect.BoolKind:
		return "Bool", "bool"
	case schema.IsFloat(f.Kind):
		return "Float", "float64"
	case schema.IsUnsigned(f.Kind):
		return "Uint", "uint64"
	case schema.IsSigned(f.Kind) || f.Enum != nil:
		return "Int", "int64"
	default:
		return "String", "string"
	}
}

// scalar wraps the value at a path's end as a codec.Scalar.
func scalar(f *schema.Field, v string) string {
	kind, goType := scalarKind(f)
	if goType != ScalarType(f.Kind) {
		v = goType + "(" + v + ")"
	}
	return "codec.Of" + kind + "(" + v + ")"
}

// enter takes the path's first step from that field's content v, and returns the value reached.
func enter(out *File, path schema.Path, v string) string {
	name := fmt.Sprintf("v%d", len(path))
	switch f := path[0]; {
	case f.List:
		out.P("%s := %s\nif len(%[1]s) == 0 {\nreturn codec.Scalar{}\n}", name, v)
		return name + "[0]"
	case f.Optional:
		out.P("%s := %s\nif %[1]s == nil {\nreturn codec.Scalar{}\n}", name, v)
		return "*" + name
	default:
		return v
	}
}

// readPlain writes the statements that follow the rest of a path from the plain value v to the field last.
func (m *Model) readPlain(out *File, message *schema.Message, rest schema.Path, last *schema.Field, v string) {
	for i, f := range rest {
		v, message = enter(out, rest[i:], m.Select(message, f, v)), f.Message
	}
	out.P("return %s", scalar(last, m.EnumNumber(last, v)))
}

// modelFile writes package model, which gathers all that is generated for each whole message.
func (m *Model) modelFile() *File {
	out := NewFile("model")
	out.P("var Messages = []*codec.Message{")
	for _, message := range m.Workload.Messages() {
		name, path := message.Ident.Pascal, m.Workload.Peeks[message]
		out.P("{\nName: %q,", name)
		out.P("Plain: codec.Model{\nNew: func() any { return new(%s) },\nFromPlain: codec.Same,\nToPlain: codec.Same,", m.Type(message))
		if len(path) > 0 {
			out.P("Read: func(v any) codec.Scalar {")
			m.readPlain(out, message, path, path.Last(), "*v.(*"+m.Type(message)+")")
			out.P("},")
		}
		out.P("},\nJSON: treemodel.For%s(tree.JSON),\nBinary: treemodel.For%[1]s(tree.Binary),", name)
		out.P("Proto: protomodel.%s,\nFlat: flatmodel.Root%[1]s,\nTypes: treemodel.Types,", name)
		if len(path) > 0 {
			m.writePath(out, message, path)
		}
		out.P("},")
	}
	out.P("}\n")
	for _, message := range m.Workload.Messages() {
		if slim, ok := m.slim(message); ok {
			out.P("type slim%s = %s\n", message.Ident.Pascal, slim.goType)
		}
	}
	return out
}

func (m *Model) writePath(out *File, message *schema.Message, path schema.Path) {
	name := message.Ident.Pascal
	kind, _ := scalarKind(path.Last())
	var numbers []string
	for _, f := range path {
		numbers = append(numbers, strconv.Itoa(int(f.Number)))
	}
	out.P("Path: &codec.Path{\nKind: codec.%s,\nNumbers: []int32{%s},\nFlat: flatmodel.Peek%s,", kind, strings.Join(numbers, ", "), name)
	if slim, ok := m.slim(message); ok {
		out.P("Steps: []any{%s},", strings.Join(slim.steps, ", "))
		out.P("Slim: &codec.Model{\nNew: func() any { return new(slim%s) },", name)
		out.P("Read: func(v any) codec.Scalar { return %s },\n},", scalar(path.Last(), "(*v.(*slim"+name+"))"+slim.selector))
	}
	out.P("},")
}

// slimType has only the fields of a peek path, with an array of one element for each list.
type slimType struct {
	goType, selector string
	steps            []string
}

func (m *Model) slim(message *schema.Message) (slim slimType, ok bool) {
	path := m.Workload.Peeks[message]
	if len(path) == 0 || path.Last().Enum != nil || path.Last().Kind == protoreflect.BytesKind {
		return slim, false
	}
	closing := ""
	for _, f := range path {
		if message.Shape == schema.Timestamp || m.forms[message] == asTree || m.isTree(message, f) {
			return slim, false
		}
		if message.Shape == schema.Record {
			slim.goType, closing = slim.goType+"struct {\nV ", " "+tag(f.Key, false, f.Quoted)+"\n}"+closing
			slim.selector, slim.steps = slim.selector+".V", append(slim.steps, strconv.Quote(f.Key))
		}
		if f.List {
			slim.goType, slim.selector, slim.steps = slim.goType+"[1]", slim.selector+"[0]", append(slim.steps, "0")
		}
		message = f.Message
	}
	slim.goType += ScalarType(path.Last().Kind) + closing
	return slim, true
}
