package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// FlatFile is the name of the flat .proto.
const FlatFile = Package + ".proto"

// FlatProto prints the schema as one file with the same wire format and ProtoJSON as the user's, and
// with the safe names. Each enum is alone in a message, so that its value names can stay as they are.
func (s *Schema) FlatProto() string {
	p := flatPrinter{syntax: s.flatSyntax()}
	if p.syntax == protoreflect.Editions {
		p.line(`edition = "2023";`)
	} else {
		p.line(`syntax = %q;`, p.syntax.String())
	}
	p.line("package %s;", Package)
	for _, path := range s.wellKnownFiles() {
		p.line("import %q;", path)
	}
	for _, e := range s.Enums {
		if !e.WellKnown {
			p.enum(e)
		}
	}
	for _, m := range s.Messages {
		if !m.WellKnown {
			p.message(m)
		}
	}
	return p.String()
}

// FlatDescriptors compiles FlatProto. The flat file comes last, after the well-known files it imports.
func (s *Schema) FlatDescriptors() (*descriptorpb.FileDescriptorSet, error) {
	flat, err := Compile(FlatFile, FlatFile, s.FlatProto(), nil)
	if err != nil {
		return nil, fmt.Errorf("the flattened schema doesn't compile: %s", err.Error())
	}
	return flat.Descriptors(), nil
}

// EncodedDescriptors is FlatDescriptors as a .binpb file holds them.
func (s *Schema) EncodedDescriptors() ([]byte, error) {
	set, err := s.FlatDescriptors()
	if err != nil {
		return nil, err
	}
	return proto.MarshalOptions{Deterministic: true}.Marshal(set)
}

// flatSyntax picks the oldest syntax that can say it all, since the most tools take that.
func (s *Schema) flatSyntax() protoreflect.Syntax {
	syntax := protoreflect.Proto2
	for _, m := range s.Messages {
		if slices.ContainsFunc(m.Fields, func(f *Field) bool { return f.Group }) {
			return protoreflect.Editions
		}
		if !m.WellKnown && m.Desc.Syntax() != protoreflect.Proto2 {
			syntax = protoreflect.Proto3
		}
	}
	if slices.ContainsFunc(s.Enums, func(e *Enum) bool { return !e.WellKnown && !e.Desc.IsClosed() }) {
		return protoreflect.Proto3
	}
	return syntax
}

func (s *Schema) wellKnownFiles() []string {
	files := map[string]bool{}
	for _, m := range s.Messages {
		if m.WellKnown {
			files[m.Desc.ParentFile().Path()] = true
		}
	}
	for _, e := range s.Enums {
		if e.WellKnown {
			files[e.Desc.ParentFile().Path()] = true
		}
	}
	return slices.Sorted(maps.Keys(files))
}

type printer struct{ strings.Builder }

func (p *printer) line(format string, args ...any) {
	fmt.Fprintf(p, format+"\n", args...)
}

type flatPrinter struct {
	printer
	syntax protoreflect.Syntax
}

func (p *flatPrinter) enum(e *Enum) {
	p.line("\nmessage %s {\n  enum Enum {", e.Ident.Pascal)
	if name, ok := e.NameOf(0); ok {
		p.line("    %s = 0;", name)
	} else if p.syntax != protoreflect.Proto2 {
		p.line("    WHICHWIRE_NO_ZERO = 0;")
	}
	for _, value := range e.Values {
		if value.Number != 0 {
			p.line("    %s = %d;", value.Name, value.Number)
		}
	}
	p.line("  }\n}")
}

func (p *flatPrinter) message(m *Message) {
	p.line("\nmessage %s {", m.Ident.Pascal)
	for _, f := range m.Fields {
		switch {
		case f.Oneof == nil:
			p.line("  %s", p.field(m, f))
		case f == f.Oneof.Fields[0]:
			p.line("  oneof %s {", f.Oneof.Ident.Snake)
			for _, member := range f.Oneof.Fields {
				p.line("    %s", p.field(m, member))
			}
			p.line("  }")
		}
	}
	p.line("}")
}

func (p *flatPrinter) field(m *Message, f *Field) string {
	var options []string
	// proto2 allows two fields the same default JSON name, but not the same custom one.
	if name := f.Desc.JSONName(); name != f.Ident.Camel && m.Desc.Fields().ByJSONName(name) == f.Desc {
		options = append(options, "json_name = "+QuoteProto(name))
	}
	packable := f.List && f.Message == nil && f.Kind != protoreflect.StringKind && f.Kind != protoreflect.BytesKind
	switch {
	case p.syntax != protoreflect.Editions:
		if packable && f.Packed != (p.syntax == protoreflect.Proto3) {
			options = append(options, fmt.Sprintf("packed = %t", f.Packed))
		}
	case f.Group:
		options = append(options, "features.message_encoding = DELIMITED")
	case packable && !f.Packed:
		options = append(options, "features.repeated_field_encoding = EXPANDED")
	case f.Singular() && !f.Optional:
		options = append(options, "features.field_presence = IMPLICIT")
	}
	declaration := fmt.Sprintf("%s %s = %d", p.labelledType(f), f.Ident.Snake, f.Number)
	if len(options) > 0 {
		declaration += " [" + strings.Join(options, ", ") + "]"
	}
	return declaration + ";"
}

func (p *flatPrinter) labelledType(f *Field) string {
	name := flatType(f)
	switch {
	case f.IsMap():
		return fmt.Sprintf("map<%s, %s>", f.MapKey, name)
	case f.List:
		return "repeated " + name
	case f.Oneof != nil || p.syntax == protoreflect.Editions:
		return name
	case p.syntax == protoreflect.Proto2 && f.Desc.Cardinality() == protoreflect.Required:
		return "required " + name
	case p.syntax == protoreflect.Proto2 || f.Optional && f.Message == nil:
		return "optional " + name
	default:
		return name
	}
}

// FlatName is the message's full name in FlatDescriptors.
func (m *Message) FlatName() string {
	if m.WellKnown {
		return string(m.Desc.FullName())
	}
	return Package + "." + m.Ident.Pascal
}

func flatType(f *Field) string {
	switch {
	case f.Message != nil:
		return "." + f.Message.FlatName()
	case f.Enum != nil && f.Enum.WellKnown:
		return "." + string(f.Enum.Desc.FullName())
	case f.Enum != nil:
		return "." + Package + "." + f.Enum.Ident.Pascal + ".Enum"
	default:
		return f.Kind.String()
	}
}

// QuoteProto writes text as a .proto string literal.
func QuoteProto(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, c := range []byte(text) {
		if c < ' ' || c == '"' || c == '\\' || c == 0x7f {
			fmt.Fprintf(&quoted, `\%03o`, c)
		} else {
			quoted.WriteByte(c)
		}
	}
	return quoted.String() + `"`
}
