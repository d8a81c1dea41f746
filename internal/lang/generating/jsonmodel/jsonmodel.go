// Package jsonmodel answers what the .NET and JVM generators ask before they write classes in the
// shape of the user's JSON: which types the data needs, and where peek's value lies.
package jsonmodel

import (
	"math"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Survey lists the data that a language's everyday types don't hold. A team would reach for a wider
// type or setting only where it needs one, and so do the generators.
type Survey struct {
	// BeyondInt64 marks the unsigned fields with a value of 2^63 or more.
	BeyondInt64 map[*schema.Field]bool
	// UnnamedEnum marks the enum fields with a number that has no name.
	UnnamedEnum map[*schema.Field]bool
	NonFinite   bool
}

// NewSurvey reads all of the workload's data.
func NewSurvey(w *workload.Workload) *Survey {
	s := &Survey{BeyondInt64: map[*schema.Field]bool{}, UnnamedEnum: map[*schema.Field]bool{}}
	w.EachElement(s.note)
	return s
}

func (s *Survey) note(f *schema.Field, v schema.Value) {
	switch {
	case f.Enum != nil:
		if _, named := f.Enum.NameOf(v.Int()); !named {
			s.UnnamedEnum[f] = true
		}
	case schema.Scalar(f.Kind) == protoreflect.Uint64Kind && v.Uint() > math.MaxInt64:
		s.BeyondInt64[f] = true
	case schema.IsFloat(f.Kind) && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		s.NonFinite = true
	}
}

// IsTree reports whether a message has no one static type: it is Mixed or Opaque, or a Wrapper that
// holds only itself, without end.
func IsTree(m *schema.Message) bool {
	var passed []*schema.Message
	for inner := m; inner != nil && inner.Shape == schema.Wrapper; inner = inner.Fields[0].Message {
		if slices.Contains(passed, inner) {
			return true
		}
		passed = append(passed, inner)
	}
	return m.Shape == schema.Mixed || m.Shape == schema.Opaque
}

// IsNull reports whether the field is a google.protobuf.NullValue, which JSON spells as null.
func IsNull(f *schema.Field) bool { return f.Enum != nil && f.Enum.WellKnown }

// MayBeMissing reports whether JSON can leave the field out or spell it as null.
func MayBeMissing(f *schema.Field) bool { return f.Optional || f.Unset != schema.Written }

// PeekSteps spells the way from m to its peeked value for a streaming reader: each key as literal
// writes it, and the word null for an array's first element.
func PeekSteps(m *schema.Message, path schema.Path, literal func(string) string) []string {
	var steps []string
	for _, f := range path {
		if m.Shape == schema.Record {
			steps = append(steps, literal(f.Key))
		}
		if f.List {
			steps = append(steps, "null")
		}
		m = f.Message
	}
	return steps
}
