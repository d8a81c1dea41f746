package format

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/input/bind"
	"whichwire/internal/schema"
)

// treeWriter is a format that has JSON's keys and shape.
type treeWriter interface {
	null()
	boolean(b bool)
	signed(n int64, quoted bool)
	unsigned(n uint64, quoted bool)
	// float is given the user's own digits, where they aren't the shortest.
	float(x float64, bits int, literal string)
	text(s string)
	bytes(s string)
	// open starts an array or an object of n items; each is announced by item or key.
	open(kind input.Kind, n int)
	item(index int)
	key(index int, name string)
	close(kind input.Kind)
	result() []byte
}

func treeFormat(name, mediaType string, aliases []string, create func() treeWriter, parse func([]byte) (*input.Document, error)) Format {
	decoder := func(read func(*input.Document, *schema.Message) (schema.Value, error)) func(*schema.Message, []byte) (schema.Value, error) {
		return func(m *schema.Message, data []byte) (schema.Value, error) {
			doc, err := parse(data)
			if err != nil {
				return schema.Value{}, err
			}
			return read(doc, m)
		}
	}
	return Format{
		Name: name, MediaType: mediaType, Aliases: aliases,
		Encode: func(m *schema.Message, v schema.Value) ([]byte, error) {
			s := speller{out: create()}
			s.message(m, v)
			return s.out.result(), s.err
		},
		Decode: decoder(bind.Value), DecodeStrictly: decoder(bind.Strictly),
		Weigh: func(f *schema.Field, content schema.Value) int { return (&speller{out: create()}).weigh(f, content) },
	}
}

// speller writes values as the user's JSON spells them.
type speller struct {
	out treeWriter
	// canonical spells them as ProtoJSON would instead. It serves only to weigh ProtoJSON's fields.
	canonical bool
	err       error
}

func (s *speller) writes(f *schema.Field, content schema.Value) bool {
	return !f.HoldsNothing(content) || f.Unset != schema.Omitted && !s.canonical
}

func (s *speller) weigh(f *schema.Field, content schema.Value) int {
	if s.writes(f, content) {
		s.member(1, f, content)
	}
	return len(s.out.result())
}

func (s *speller) message(m *schema.Message, v schema.Value) {
	switch {
	case m.Shape == schema.Record || s.canonical && !m.WellKnown:
		s.record(m, v)
	case m.IsNull(v):
		s.out.null()
	case m.Shape == schema.Wrapper:
		s.field(m.Fields[0], v.Get(m.Fields[0]))
	case m.Shape == schema.Mixed:
		s.element(m.Choice(v), v.Get(m.Choice(v)))
	case m.Shape == schema.Timestamp:
		s.timestamp(v.Get(m.Fields[0]).Int(), v.Get(m.Fields[1]).Int())
	default:
		s.viaProtoJSON(m, v)
	}
}

func (s *speller) record(m *schema.Message, v schema.Value) {
	count := 0
	for _, f := range m.Fields {
		if s.writes(f, v.Get(f)) {
			count++
		}
	}
	s.out.open(input.Object, count)
	index := 0
	for _, f := range m.Fields {
		if s.writes(f, v.Get(f)) {
			s.member(index, f, v.Get(f))
			index++
		}
	}
	s.out.close(input.Object)
}

func (s *speller) member(index int, f *schema.Field, content schema.Value) {
	if s.canonical {
		s.out.key(index, f.Desc.JSONName())
	} else {
		s.out.key(index, f.Key)
	}
	if f.Unset == schema.Null && f.HoldsNothing(content) {
		s.out.null()
	} else {
		s.field(f, content)
	}
}

func (s *speller) field(f *schema.Field, content schema.Value) {
	switch items := content.Items(); {
	case f.List:
		s.out.open(input.Array, len(items))
		for i, item := range items {
			s.out.item(i)
			s.element(f, item)
		}
		s.out.close(input.Array)
	case f.IsMap():
		s.out.open(input.Object, len(items)/2)
		for i := 0; i < len(items); i += 2 {
			s.out.key(i/2, schema.KeyText(f.MapKey, items[i]))
			s.element(f, items[i+1])
		}
		s.out.close(input.Object)
	default:
		s.element(f, content)
	}
}

func (s *speller) element(f *schema.Field, v schema.Value) {
	quoted := f.Quoted && !s.canonical || s.canonical && schema.KindSize(f.Kind) == 8
	switch {
	case f.Message != nil:
		s.message(f.Message, v)
	case f.Enum != nil && f.Enum.WellKnown:
		s.out.null()
	case f.Enum != nil:
		if name, ok := f.Enum.NameOf(v.Int()); ok && (!f.EnumNumbers || s.canonical) {
			s.out.text(name)
		} else {
			s.out.signed(v.Int(), false)
		}
	case f.Kind == protoreflect.BoolKind:
		s.out.boolean(v.Bool())
	case f.Kind == protoreflect.StringKind:
		s.out.text(v.Text())
	case f.Kind == protoreflect.BytesKind:
		s.out.bytes(v.Text())
	case schema.IsFloat(f.Kind) && s.canonical:
		s.out.float(v.Float(), 8*schema.KindSize(f.Kind), "")
	case schema.IsFloat(f.Kind):
		s.out.float(v.Float(), 8*schema.KindSize(f.Kind), v.Text())
	case schema.IsSigned(f.Kind):
		s.out.signed(v.Int(), quoted)
	default:
		s.out.unsigned(v.Uint(), quoted)
	}
}

// timestamp writes 0, 3, 6 or 9 decimals, as ProtoJSON does.
func (s *speller) timestamp(seconds, nanos int64) {
	t := time.Unix(seconds, 0).UTC()
	if nanos < 0 || nanos >= 1e9 || t.Year() < 1 || t.Year() > 9999 {
		s.err = errors.New("a Timestamp is outside the years 1 to 9999")
	}
	fraction := fmt.Sprintf(".%09d", nanos)
	for strings.HasSuffix(fraction, "000") {
		fraction = strings.TrimSuffix(fraction, "000")
	}
	s.out.text(t.Format("2006-01-02T15:04:05") + strings.TrimSuffix(fraction, ".") + "Z")
}

func (s *speller) viaProtoJSON(m *schema.Message, v schema.Value) {
	text, err := encodeProtoJSON(m, v)
	var doc *input.Document
	if err == nil {
		doc, err = parseJSON(text)
	}
	if err != nil {
		s.err = err
		return
	}
	s.node(&doc.Root)
}

func (s *speller) node(n *input.Node) {
	switch n.Kind {
	case input.Null:
		s.out.null()
	case input.Bool:
		s.out.boolean(n.Text == "true")
	case input.Number:
		if whole, err := strconv.ParseInt(n.Text, 10, 54); err == nil {
			s.out.signed(whole, false)
		} else {
			x, _ := strconv.ParseFloat(n.Text, 64)
			s.out.float(x, 64, "")
		}
	case input.Array, input.Object:
		s.out.open(n.Kind, n.Len())
		for i, item := range n.All() {
			if n.Kind == input.Object {
				s.out.key(i, item.Key)
			} else {
				s.out.item(i)
			}
			s.node(&item)
		}
		s.out.close(n.Kind)
	default:
		s.out.text(n.Text)
	}
}
