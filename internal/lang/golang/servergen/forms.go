package servergen

import (
	"fmt"

	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/schema"
)

// form writes the reading of one Go representation. In each, a variable that stands for a message is
// a pointer, of the type that messageType gives.
type form interface {
	// name is the form's member of binding.Workload.
	name() string
	messageType(m *schema.Message) string
	// field describes the field f of the message in the variable v. A list or a map names its loop
	// variables after unique.
	field(m *schema.Message, f *schema.Field, v, unique string) content
	// pointer turns an element that is a message into the value of such a variable.
	pointer(element string) string
	// number turns an element that is an enum into an int32.
	number(f *schema.Field, element string) string
	// seconds turns an element that is a Timestamp or a Duration into its two numbers.
	seconds(m *schema.Message, element string) string
}

// content is the expressions that read one field.
type content struct {
	// isSet is the condition under which an Optional field has an element.
	isSet string
	// length and loop are those of a list or a map. loop opens a block in which element, and a map's
	// key, can be read.
	length, loop string
	key, element string
}

// formsOf leaves out a form in which the record has types that aren't the generated ones. The service
// then converts such values to the plain form.
func formsOf(m *codegen.Model) []form {
	forms := []form{plainForm{m}}
	if m.Workload.Record.WellKnown {
		return forms
	}
	forms = append(forms, flatForm{})
	for _, message := range reachable(m.Workload.Record) {
		if message.WellKnown && !isInline(message) {
			return forms
		}
	}
	return append(forms, protoForm{})
}

// isInline reports whether a message is read where it stands, with no function of its own.
func isInline(m *schema.Message) bool {
	return m.IsStruct() || m.Shape == schema.Opaque || m.WellKnown && (len(m.Fields) == 0 || m.Shape == schema.Wrapper && m.Fields[0].Singular())
}

func reachable(root *schema.Message) []*schema.Message {
	messages, seen := []*schema.Message{root}, map[*schema.Message]bool{root: true, nil: true}
	for i := 0; i < len(messages); i++ {
		for _, f := range messages[i].Fields {
			if !seen[f.Message] {
				messages, seen[f.Message] = append(messages, f.Message), true
			}
		}
	}
	return messages
}

// scalarOf returns the field that describes f's element. Every form reads a singular well-known
// wrapper as its bare value.
func scalarOf(f *schema.Field) *schema.Field {
	if inner := f.Unboxed(); inner != nil {
		return inner
	}
	return f
}

// goContainer describes a Go slice or map.
func goContainer(f *schema.Field, container, unique string) content {
	c := content{length: "len(" + container + ")"}
	if f.List {
		c.loop = fmt.Sprintf("for i%s := range %s {", unique, container)
		c.element = fmt.Sprintf("%s[i%s]", codegen.Operand(container), unique)
	} else {
		c.key, c.element = "key"+unique, "value"+unique
		c.loop = fmt.Sprintf("for %s, %s := range %s {", c.key, c.element, container)
	}
	return c
}

type plainForm struct{ *codegen.Model }

func (plainForm) name() string                           { return "Plain" }
func (p plainForm) messageType(m *schema.Message) string { return "*" + p.Type(m) }

func (p plainForm) field(m *schema.Message, f *schema.Field, v, unique string) content {
	member := p.Select(m, f, "*"+v)
	switch {
	case !f.Singular():
		return goContainer(f, member, unique)
	case f.Optional:
		return content{isSet: member + " != nil", element: "*" + member}
	default:
		return content{element: member}
	}
}

func (plainForm) pointer(element string) string { return codegen.Address(element) }

func (p plainForm) number(f *schema.Field, element string) string { return p.EnumNumber(f, element) }

func (p plainForm) seconds(m *schema.Message, element string) string {
	return p.Select(m, m.Fields[0], element) + ", " + p.Select(m, m.Fields[1], element)
}

type protoForm struct{}

func (protoForm) name() string                         { return "Proto" }
func (protoForm) messageType(m *schema.Message) string { return "*pb." + m.Ident.Pascal }

func (protoForm) field(m *schema.Message, f *schema.Field, v, unique string) content {
	name := f.Ident.Pascal
	if m.WellKnown {
		name = "Value"
	}
	c := content{element: v + ".Get" + name + "()"}
	switch {
	case !f.Singular():
		return goContainer(f, c.element, unique)
	case f.Message != nil:
		c.isSet = c.element + " != nil"
	case f.Oneof != nil:
		c.isSet = fmt.Sprintf("binding.Has(%s, %d)", v, f.Number)
	case f.Optional:
		c.isSet = fmt.Sprintf("%s != nil && %[1]s.%s != nil", v, name)
	}
	if f.Unboxed() != nil {
		c.element += ".GetValue()"
	}
	return c
}

func (protoForm) pointer(element string) string                 { return element }
func (protoForm) number(_ *schema.Field, element string) string { return "int32(" + element + ")" }

func (protoForm) seconds(_ *schema.Message, element string) string {
	return element + ".GetSeconds(), " + element + ".GetNanos()"
}

// flatForm reads a verified FlatBuffer in place.
type flatForm struct{}

func (flatForm) name() string                       { return "Flat" }
func (flatForm) messageType(*schema.Message) string { return "*flat.Table" }

func (flatForm) field(_ *schema.Message, f *schema.Field, v, unique string) content {
	at := fmt.Sprintf("%s.Field(%d)", v, f.Index)
	if f.Singular() {
		c := content{element: flatElement(f, v, at)}
		if f.Optional {
			c.isSet = at + " != 0"
		}
		return c
	}
	c, size, position := content{length: fmt.Sprintf("binding.Length(%s, %s)", v, at)}, 4, "at"+unique
	if f.List {
		size, c.element = f.ElementSize(), flatElement(f, v, position)
	}
	c.loop = fmt.Sprintf("for %s := range binding.Positions(%s, %s, %d) {", position, v, at, size)
	if f.IsMap() {
		entry := "entry" + unique
		c.loop += fmt.Sprintf("\n%s := %s.Table(%s)", entry, v, position)
		c.key = codegen.FlatRead(&schema.Field{Kind: f.MapKey}, entry, entry+".Field(0)")
		c.element = flatElement(f, entry, entry+".Field(1)")
	}
	return c
}

func flatElement(f *schema.Field, table, at string) string {
	switch m := scalarOf(f).Message; {
	case m == nil:
		return codegen.FlatRead(f, table, at)
	case m.IsStruct():
		return fmt.Sprintf("%s.Seconds(%s)", table, at)
	default:
		return fmt.Sprintf("%s.Table(%s)", table, at)
	}
}

func (flatForm) pointer(element string) string                    { return "new(" + element + ")" }
func (flatForm) number(_ *schema.Field, element string) string    { return element }
func (flatForm) seconds(_ *schema.Message, element string) string { return element }
