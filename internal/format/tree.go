package format

import (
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
}

func treeFormat(name, mediaType string, aliases []string, create func(*output) treeWriter, parse func([]byte) (*input.Document, error)) Format {
	decoder := func(read func(*input.Document, *schema.Message) (schema.Value, error)) func(*schema.Message, []byte) (schema.Value, error) {
		return func(m *schema.Message, data []byte) (schema.Value, error) {
			doc, err := parse(data)
			if err != nil {
				return schema.Value{}, err
			}
			return read(doc, m)
		}
	}
	tree := treeEncoder{create: create}
	return Format{
		Name: name, MediaType: mediaType, Aliases: aliases, Parse: parse,
		Encode: tree.encode, Decode: decoder(bind.Value), DecodeStrictly: decoder(bind.Strictly), NewWeigher: tree.newWeigher,
	}
}

// treeEncoder is a treeWriter, and a way to spell values in it.
type treeEncoder struct {
	create func(*output) treeWriter
	// canonical spells values as ProtoJSON does, and not as the user's JSON does.
	canonical bool
}

// protoJSON writes what protobuf-go's protojson does, less its random spaces, without a dynamic message.
var protoJSON = treeEncoder{newJSONWriter, true}

func (t treeEncoder) newSpeller() *speller {
	buffer := &output{counting: true}
	return &speller{out: t.create(buffer), buffer: buffer, canonical: t.canonical, alwaysWritten: map[*schema.Message][]*schema.Field{}}
}

func (t treeEncoder) encode(m *schema.Message, v schema.Value) ([]byte, error) {
	s := t.newSpeller()
	if s.message(m, v); s.buffer.dropped > 0 {
		*s.buffer = output{out: make([]byte, 0, s.buffer.size())}
		s.message(m, v)
	}
	return s.buffer.out, s.err
}

func (t treeEncoder) newWeigher() Weigher {
	s := t.newSpeller()
	return func(f *schema.Field, content schema.Value) int {
		before := s.buffer.size()
		if !f.HoldsNothing(content) || !s.omits(f) {
			s.member(1, f, content)
		}
		return s.buffer.size() - before
	}
}
