package fake

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/brianvoe/gofakeit/v7"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input/bind"
	"whichwire/internal/schema"
)

// MaxLength bounds a list or a text that a hint asks for.
const MaxLength = 5_000_000

// Hint steers one field's fake values. docs/workload-file.md describes each key.
type Hint struct {
	As       string   `yaml:"as"`
	Template string   `yaml:"template"`
	Values   []string `yaml:"values"`
	Chars    *Range   `yaml:"chars"`
	PerDay   int      `yaml:"per_day"`

	Min      *float64 `yaml:"min"`
	Max      *float64 `yaml:"max"`
	Decimals *int     `yaml:"decimals"`
	Sequence *int64   `yaml:"sequence"`

	Length  *Range  `yaml:"length"`
	Lengths []int   `yaml:"lengths"`
	Unset   float64 `yaml:"unset"`

	values []schema.Value
}

// Hints holds the hints that Resolve has checked.
type Hints map[*schema.Field]Hint

func (h Hint) hasLength() bool { return h.Length != nil || len(h.Lengths) > 0 }

// meanLength is the average length of the lists that a hint with a length asks for.
func (h Hint) meanLength() float64 {
	lengths := h.Lengths
	if len(lengths) == 0 {
		lengths = []int{h.Length.Low, h.Length.High}
	}
	sum := 0.0
	for _, length := range lengths {
		sum += float64(length)
	}
	return (1 - h.Unset) * sum / float64(len(lengths))
}

// Range is written as one number, or as [low, high].
type Range struct{ Low, High int }

// UnmarshalYAML reads either form.
func (r *Range) UnmarshalYAML(node *yaml.Node) error {
	var pair [2]int
	if node.Decode(&pair[0]) == nil {
		pair[1] = pair[0]
	} else if node.Decode(&pair) != nil {
		pair[0] = -1
	}
	if pair[0] < 0 || pair[1] < pair[0] || pair[1] > MaxLength {
		return fmt.Errorf("line %d: a length is one number, or [low, high], from 0 to %d", node.Line, MaxLength)
	}
	r.Low, r.High = pair[0], pair[1]
	return nil
}

// Resolve checks a hint, and adds it for the field that name, as Message.field, stands for.
func (hints Hints) Resolve(s *schema.Schema, name string, hint Hint) error {
	var found []*schema.Field
	for _, m := range s.Messages {
		for _, f := range m.Fields {
			for _, spelling := range []string{string(f.Desc.Name()), f.Desc.JSONName()} {
				if strings.HasSuffix("."+string(m.Desc.FullName())+"."+spelling, "."+name) && !slices.Contains(found, f) && !m.WellKnown {
					found = append(found, f)
				}
			}
		}
	}
	if len(found) == 0 {
		return errors.New("the schema has no such field; write it as Message.field")
	} else if len(found) > 1 {
		return fmt.Errorf("it could be %s or %s; write it in full", found[0].Desc.FullName(), found[1].Desc.FullName())
	}
	f := found[0]
	for _, text := range hint.Values {
		v, ok := bind.Scalar(f, text)
		if !ok {
			return fmt.Errorf("%q isn't a value of this field's type; remove it from values", text)
		}
		if f.Enum != nil {
			f.Enum.Hold(v.Int())
		}
		hint.values = append(hint.values, v)
	}
	if f.Unboxed() != nil && len(hint.values) > 0 {
		for i, v := range hint.values {
			hint.values[i] = v.Get(f.Unboxed())
		}
	}
	hints[f] = hint
	return hint.check(f)
}

func (h Hint) check(f *schema.Field) error {
	kind := f.Kind
	if f.Unboxed() != nil {
		kind = f.Unboxed().Kind
	}
	isInteger := schema.IsSigned(kind) || schema.IsUnsigned(kind)
	isText := kind == protoreflect.StringKind || kind == protoreflect.BytesKind
	lowest, highest := limits(kind)
	outside := func(n *float64) bool { return n != nil && !(lowest <= *n && *n <= highest) }
	switch {
	case h.hasLength() && f.Singular():
		return errors.New("length is for lists and maps; for text, use chars")
	case slices.ContainsFunc(h.Lengths, func(n int) bool { return n < 0 || n > MaxLength }):
		return fmt.Errorf("a length is out of range; keep each from 0 to %d", MaxLength)
	case (h.As != "" || h.Template != "" || h.Chars != nil) && !isText:
		return errors.New("as, template and chars are for text; use min, max or values")
	case (h.Min != nil || h.Max != nil || h.Sequence != nil || h.Decimals != nil) && !isInteger && !schema.IsFloat(kind):
		return errors.New("min, max, decimals and sequence are for numbers; use as, template or values")
	case outside(h.Min) || outside(h.Max) || h.Min != nil && h.Max != nil && *h.Min > *h.Max || h.Sequence != nil && outside(new(float64(*h.Sequence))):
		return fmt.Errorf("the range is empty or doesn't fit a %s; keep min ≤ max, from %g to %g", kind, lowest, highest)
	case h.Unset < 0 || h.Unset > 1 || h.PerDay < 0 || h.Decimals != nil && (*h.Decimals < 0 || *h.Decimals > 15):
		return errors.New("a figure is out of range; unset is from 0 to 1, decimals from 0 to 15, and per_day is positive")
	case h.As != "" && textKinds[h.As] == nil:
		return fmt.Errorf("as: %q is unknown; choose from %s", h.As, strings.Join(slices.Sorted(maps.Keys(textKinds)), ", "))
	}
	if h.Template != "" {
		if _, err := gofakeit.New(1).Generate(h.Template); err != nil {
			return fmt.Errorf("template: %w; see gofakeit's Generate for the syntax", err)
		}
	}
	return nil
}

// limits stays inside the kind's range, at figures that a float64 holds exactly.
func limits(kind protoreflect.Kind) (lowest, highest float64) {
	switch schema.Scalar(kind) {
	case protoreflect.Int32Kind:
		return math.MinInt32, math.MaxInt32
	case protoreflect.Uint32Kind:
		return 0, math.MaxUint32
	case protoreflect.Int64Kind:
		return -9e18, 9e18
	case protoreflect.Uint64Kind:
		return 0, 18e18
	default:
		return -1e38, 1e38
	}
}
