package format

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// speller walks a value, and tells a treeWriter how it is spelled.
type speller struct {
	out           treeWriter
	buffer        *output
	canonical     bool
	members       memberStack
	alwaysWritten map[*schema.Message][]*schema.Field
	// written, where set, is told where each member of a record lies.
	written func(f *schema.Field, start, end int)
	err     error
}

// omits reports whether a field is left out when it holds nothing.
func (s *speller) omits(f *schema.Field) bool { return s.canonical || f.Unset == schema.Omitted }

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
	always, known := s.alwaysWritten[m]
	if !known {
		always = slices.DeleteFunc(slices.Clone(m.Fields), s.omits)
		s.alwaysWritten[m] = always
	}
	members := s.members.push(m, v, always)
	if s.canonical {
		slices.SortFunc(members, func(a, b member) int { return a.Desc.Index() - b.Desc.Index() })
	} else {
		slices.SortFunc(members, func(a, b member) int { return a.Index - b.Index })
	}
	s.out.open(input.Object, len(members))
	for i, member := range members {
		start := s.buffer.size()
		s.member(i, member.Field, member.content)
		if s.written != nil {
			s.written(member.Field, start, s.buffer.size())
		}
	}
	s.out.close(input.Object)
	s.members.pop(members)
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
	case f.IsMap() && s.canonical:
		s.out.open(input.Object, len(items)/2)
		for i, entry := range f.SortedEntries(content) {
			s.out.key(i, schema.KeyText(f.MapKey, entry.Key))
			s.element(f, entry.Value)
		}
		s.out.close(input.Object)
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
	s.buffer.makeRoom()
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
	text, err := protojson.MarshalOptions{Resolver: m.Source.Types}.Marshal(m.ToProto(v))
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
		if s.canonical {
			s.out.float(0, 64, n.Text)
		} else if whole, err := strconv.ParseInt(n.Text, 10, 54); err == nil {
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
