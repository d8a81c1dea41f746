package bind

import (
	"fmt"

	"whichwire/internal/input"
	"whichwire/internal/results"
	"whichwire/internal/schema"
)

// Sampler reads the user's own data, and then gives the schema that data's spelling.
type Sampler struct {
	records  map[*schema.Message]int
	fields   map[*schema.Field]*tally
	warned   map[subject]bool
	warnings []results.Warning
	// typed is false while a CSV file's cells are read, since they show nothing of the user's JSON.
	typed bool
}

type subject struct {
	code  string
	field *schema.Field
}

// tally counts the ways in which one field was spelled.
type tally struct {
	present, otherKey int
	nulls, zeros      int
	// strings and numbers count the spellings of integers and of enums.
	strings, numbers int
}

// NewSampler returns a Sampler that has seen nothing.
func NewSampler() *Sampler {
	return &Sampler{records: map[*schema.Message]int{}, fields: map[*schema.Field]*tally{}, warned: map[subject]bool{}}
}

// Read is Value for a node of a sample.
func (s *Sampler) Read(doc *input.Document, m *schema.Message, node *input.Node) (schema.Value, error) {
	b := newBinder(doc)
	b.sampler, s.typed = s, doc.Table == nil || doc.Table.Typed()
	return b.message(m, *node)
}

func (s *Sampler) tally(f *schema.Field) *tally {
	t := s.fields[f]
	if t == nil {
		t = &tally{}
		s.fields[f] = t
	}
	return t
}

func (s *Sampler) sawRecord(m *schema.Message) {
	if s != nil && s.typed {
		s.records[m]++
	}
}

func (s *Sampler) sawMember(f *schema.Field, node input.Node, v schema.Value) {
	if s == nil || !s.typed {
		return
	}
	t := s.tally(f)
	t.present++
	if node.Key != f.Key {
		t.otherKey++
	}
	if t.otherKey > 0 && t.otherKey < t.present {
		s.respelled(f, "is written under two names; both come back as the commoner")
	}
	switch {
	case node.Kind == input.Null && v.IsSet() && (f.NullSetsIt() || f.Oneof != nil):
		// This null is a value, and says nothing of how an unset field is spelled.
	case node.Kind == input.Null:
		t.nulls++
	case f.HoldsNothing(v):
		t.zeros++
	}
}

// sawScalar counts an integer or an enum. owner is f, or the field that holds f's wrapper.
func (s *Sampler) sawScalar(f, owner *schema.Field, isNumber bool) {
	if s == nil || !s.typed {
		return
	}
	t := s.tally(f)
	if isNumber {
		t.numbers++
	} else {
		t.strings++
	}
	if t.numbers > 0 && t.strings > 0 {
		s.respelled(owner, "is of a type that the data writes both as text and as a number; both come back as the commoner")
	}
}

func (s *Sampler) warn(code string, f *schema.Field, format string, args ...any) {
	if s == nil || s.warned[subject{code, f}] {
		return
	}
	s.warned[subject{code, f}] = true
	name := "the data"
	if f != nil {
		name = fmt.Sprintf("%q in %s", f.Key, f.Desc.Parent().Name())
	}
	s.warnings = append(s.warnings, results.Warning{Code: code, Message: name + " " + fmt.Sprintf(format, args...)})
}

// habits is how the sample leans overall. It decides for the fields that the sample doesn't show.
type habits struct{ protoNames, quoted, enumNumbers int }

// Apply sets each field's spelling to the sample's commonest, and returns the warnings about the sample.
func (s *Sampler) Apply(model *schema.Schema) []results.Warning {
	var lean habits
	for f, t := range s.fields {
		if f.Key != string(f.Desc.Name()) {
			lean.protoNames += 2*t.otherKey - t.present
		}
		if f.Enum != nil {
			lean.enumNumbers += t.numbers - t.strings
		} else if schema.KindSize(f.Kind) == 8 {
			lean.quoted += t.strings - t.numbers
		}
	}
	for _, m := range model.Messages {
		taken := map[string]bool{}
		for _, f := range m.Fields {
			taken[f.Key] = true
		}
		for _, f := range m.Fields {
			t := s.tally(f)
			if name := string(f.Desc.Name()); !taken[name] && (2*t.otherKey > t.present || t.present == 0 && lean.protoNames > 0) {
				f.Key = name
			}
			if m.Shape == schema.Record || m.Shape == schema.Wrapper {
				spellScalar(f, t, lean)
			}
			if m.Shape == schema.Record {
				s.spellUnset(f, t, s.records[m]-t.present)
			}
		}
	}
	return s.warnings
}

func spellScalar(f *schema.Field, t *tally, lean habits) {
	unseen := t.strings+t.numbers == 0
	if f.Enum != nil {
		f.EnumNumbers = t.numbers > t.strings || unseen && lean.enumNumbers > 0
	} else if schema.IsSigned(f.Kind) || schema.IsUnsigned(f.Kind) {
		f.Quoted = t.strings > t.numbers || unseen && lean.quoted > 0 && schema.KindSize(f.Kind) == 8
	}
}

func (s *Sampler) spellUnset(f *schema.Field, t *tally, absent int) {
	switch max(absent, t.nulls, t.zeros) {
	case 0:
		return
	case t.zeros:
		f.Unset = schema.Written
	case absent:
		f.Unset = schema.Omitted
	default:
		f.Unset = schema.Null
	}
	spelling := map[schema.Unset]string{schema.Written: "zero or empty", schema.Omitted: "absent", schema.Null: "null"}[f.Unset]
	if t.zeros > 0 && absent+t.nulls > 0 {
		s.warn("zero-or-unset", f, "is zero or empty in some records and unset in others, which its field can't tell apart; both come back as %s", spelling)
	} else if absent > 0 && t.nulls > 0 {
		s.warn("null-or-absent", f, "is null in some records and absent in others; both come back as %s", spelling)
	}
}
