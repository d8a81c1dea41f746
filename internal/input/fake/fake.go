// Package fake makes seeded, realistic records for a schema, guided by field names, types and hints.
package fake

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/brianvoe/gofakeit/v7"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// These bound what is made without a hint, so that recursive and sprawling schemas end.
const (
	mostRecursion     = 3
	messagesPerRecord = 200
	mostDepth         = 100
)

// valueBytes is about what one value takes, less its text, in memory or as JSON.
const valueBytes = 24

type generator struct {
	*gofakeit.Faker
	hints Hints
	// made counts each field's values, and lists its lists, for the hints that go in turn.
	made, lists map[*schema.Field]int
	guesses     map[*schema.Field]string
	open        []*schema.Message
	budget      int
	err         error

	// A trial makes one element of each hinted list, and counts it for all. So lengths that multiply are
	// refused before they cost anything. weight is the number of values that each one stands for.
	trial         bool
	weight, bytes float64
}

// Message makes one value of m. The same seed gives the same value.
func Message(m *schema.Message, hints Hints, seed uint64) (schema.Value, error) {
	if _, err := generate(m, hints, seed, true); err != nil {
		return schema.Value{}, err
	}
	return generate(m, hints, seed, false)
}

func generate(m *schema.Message, hints Hints, seed uint64, trial bool) (schema.Value, error) {
	g := &generator{
		Faker: gofakeit.NewFaker(rand.NewPCG(seed, 1), false), hints: hints, budget: messagesPerRecord, trial: trial, weight: 1,
		made: map[*schema.Field]int{}, lists: map[*schema.Field]int{}, guesses: map[*schema.Field]string{},
	}
	v := g.message(m)
	return v, g.err
}

// charge counts a value that was made for f.
func (g *generator) charge(f *schema.Field, v schema.Value) schema.Value {
	if g.bytes += g.weight * float64(valueBytes+len(v.Text())); g.bytes > input.MaxBytes && g.err == nil {
		g.err = fmt.Errorf("at %s the fake data passes the limit of %d MiB, since records, lengths and chars multiply; lower one of them",
			f.Desc.FullName(), input.MaxBytes>>20)
	}
	return v
}

func (g *generator) message(m *schema.Message) schema.Value {
	if len(g.open) > mostDepth {
		g.err = fmt.Errorf("%s must always contain itself, so no data can end; make that field optional, or drop its length hint", m.Desc.Name())
	}
	if g.err != nil {
		return schema.Items(nil)
	}
	g.budget--
	g.open = append(g.open, m)
	defer func() { g.open = g.open[:len(g.open)-1] }()

	chosen := map[*schema.Oneof]*schema.Field{}
	for _, oneof := range m.Oneofs {
		if open := slices.DeleteFunc(slices.Clone(oneof.Fields), g.closed); len(open) > 0 {
			chosen[oneof] = open[g.IntN(len(open))]
		}
	}
	items := make([]schema.Value, len(m.Fields))
	for i, f := range m.Fields {
		switch {
		case g.closed(f):
		case g.trial && f.Oneof != nil:
			items[i] = g.standIn(1/float64(len(f.Oneof.Fields)), func() schema.Value { return g.field(f) })
		case f.Oneof == nil || chosen[f.Oneof] == f:
			items[i] = g.field(f)
		}
		g.charge(f, items[i])
	}
	return schema.Items(items)
}

// standIn makes a value, in a trial, that counts for some number of them.
func (g *generator) standIn(count float64, create func() schema.Value) schema.Value {
	defer func(outer float64) { g.weight = outer }(g.weight)
	g.weight *= count
	return create()
}

// closed reports whether a field stays empty, to keep the data bounded.
func (g *generator) closed(f *schema.Field) bool {
	if f.Message == nil || f.Message.IsStruct() || f.Unboxed() != nil || f.Desc.Cardinality() == protoreflect.Required {
		return false
	}
	copies := 0
	for _, m := range g.open {
		if m == f.Message {
			copies++
		}
	}
	if g.hints[f].hasLength() {
		return copies >= 2
	}
	return g.budget <= 0 || copies >= mostRecursion || len(g.open) >= mostDepth/4
}

func (g *generator) field(f *schema.Field) schema.Value {
	hint := g.hints[f]
	if g.trial && hint.hasLength() {
		if hint.meanLength() == 0 {
			return schema.Value{}
		}
		return g.standIn(hint.meanLength(), func() schema.Value {
			g.budget = messagesPerRecord
			g.charge(f, g.element(f, f))
			return schema.Value{}
		})
	}
	if hint.Unset > 0 && g.Float64() < hint.Unset && f.Desc.Cardinality() != protoreflect.Required {
		return schema.Value{}
	}
	if f.Singular() {
		return g.element(f, f)
	}
	var items []schema.Value
	keys := map[string]bool{}
	for left := g.length(f, hint); left > 0 && g.err == nil; left-- {
		if hint.hasLength() {
			g.budget = messagesPerRecord
		}
		if f.IsMap() {
			key := g.mapKey(f, keys)
			if keys[schema.KeyText(f.MapKey, key)] {
				continue
			}
			keys[schema.KeyText(f.MapKey, key)], items = true, append(items, key)
		}
		items = append(items, g.charge(f, g.element(f, f)))
	}
	return schema.Items(items)
}

func (g *generator) length(f *schema.Field, hint Hint) int {
	g.lists[f]++
	switch {
	case len(hint.Lengths) > 0:
		return hint.Lengths[(g.lists[f]-1)%len(hint.Lengths)]
	case hint.Length != nil:
		return g.IntRange(hint.Length.Low, hint.Length.High)
	case f.Message != nil:
		return g.IntRange(1, 3)
	default:
		return g.IntRange(1, 5)
	}
}

func (g *generator) mapKey(f *schema.Field, taken map[string]bool) schema.Value {
	switch f.MapKey {
	case protoreflect.BoolKind:
		return schema.Bool(len(taken) == 0)
	case protoreflect.StringKind:
		word := g.word()
		if taken[word] {
			word = fmt.Sprintf("%s-%d", word, len(taken))
		}
		return schema.Text(word)
	default:
		return schema.Int(int64(100*len(taken) + g.IntRange(1, 100)))
	}
}

// element makes one of f's values. named is the field whose name and hint guide it: f itself, or the
// field that holds f's wrapper.
func (g *generator) element(f, named *schema.Field) schema.Value {
	hint, m := g.hints[named], f.Message
	if m != nil && m.Shape == schema.Wrapper && m.Fields[0].Singular() {
		return schema.Items([]schema.Value{g.element(m.Fields[0], named)})
	}
	g.made[named]++
	switch {
	case len(hint.values) > 0:
		return hint.values[g.IntN(len(hint.values))]
	case m == nil:
		return g.scalar(f, named, hint)
	case m.Shape == schema.Timestamp:
		return schema.Items([]schema.Value{schema.Int(g.moment(named, hint).Unix()), schema.Int(0)})
	case m.Shape == schema.Duration:
		return schema.Items([]schema.Value{schema.Int(int64(g.IntRange(1, 3600))), schema.Int(0)})
	case m.IsAny():
		return g.packed(m)
	case m.Shape == schema.Opaque:
		return schema.Items([]schema.Value{schema.Items([]schema.Value{schema.Text("name"), schema.Text("update_time")})})
	case m.Shape == schema.Mixed:
		return g.mixed(m, named)
	default:
		return g.message(m)
	}
}

// mixed picks a scalar, since a .proto says nothing of what else a free-form value holds.
func (g *generator) mixed(m *schema.Message, named *schema.Field) schema.Value {
	scalars := slices.DeleteFunc(slices.Clone(m.Fields), func(f *schema.Field) bool { return f.Message != nil || f.Enum != nil })
	if len(scalars) == 0 {
		return g.message(m)
	}
	f := scalars[g.IntN(len(scalars))]
	return schema.Value{}.With(m, f, g.scalar(f, named, Hint{}))
}

// packed fills an Any with the plain fields of the message around it, a type that is sure to resolve.
func (g *generator) packed(anyMessage *schema.Message) schema.Value {
	held := g.open[len(g.open)-1]
	inner := *g
	inner.budget, inner.hints = 0, nil
	body, err := proto.MarshalOptions{Deterministic: true}.Marshal(held.ToProto(inner.message(held)))
	if g.err = errors.Join(g.err, inner.err); g.err == nil {
		g.err = err
	}
	return schema.Items([]schema.Value{schema.Text("type.googleapis.com/" + string(held.Desc.FullName())), schema.Text(string(body))})
}

// enum avoids a zero that only stands for "not set".
func (g *generator) enum(e *schema.Enum) schema.Value {
	values := slices.DeleteFunc(slices.Clone(e.Values), func(v schema.EnumValue) bool {
		name := strings.ToUpper(v.Name)
		return v.Number == 0 && len(e.Values) > 1 && slices.ContainsFunc([]string{"UNSPECIFIED", "UNKNOWN", "UNSET", "INVALID"}, func(word string) bool {
			return strings.Contains(name, word)
		})
	})
	return schema.Int(int64(values[g.IntN(len(values))].Number))
}
