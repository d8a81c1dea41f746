// Package fbtable describes a schema's .fbs as flatc sees it, for generators that call flatc's output.
// Maps, lists of bytes and well-known wrappers have already become plain tables and slots here.
package fbtable

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
	"whichwire/internal/sys/lists"
)

// Table is a table or a struct.
type Table struct {
	Name string
	// Struct is true for a Timestamp or Duration, whose slots are seconds and nanos.
	Struct bool
	Slots  []Slot
}

// Slot is one field of a table. Kind and Type describe its value, or each element of a Vector.
type Slot struct {
	Ident schema.Ident
	// Kind is folded by schema.Scalar.
	Kind protoreflect.Kind
	// Type names the table or struct, where Kind is MessageKind.
	Type   string
	Struct bool
	Vector bool
	// MapKey is the kind of the key by which a vector of entries is sorted, and otherwise 0.
	MapKey protoreflect.Kind
	// Nullable scalars read as null when they are missing.
	Nullable bool
	// ElementSize is the inline size of one value.
	ElementSize int
}

var (
	keyIdent   = schema.Ident{Snake: "key", Camel: "key", Pascal: "Key"}
	valueIdent = schema.Ident{Snake: "value", Camel: "value", Pascal: "Value"}
)

// Tables lists everything that s.FBS declares, enums aside.
func Tables(s *schema.Schema) []Table {
	var tables []Table
	if s.HasBytesTable() {
		tables = append(tables, Table{Name: schema.BytesTable, Slots: []Slot{scalar(valueIdent, protoreflect.BytesKind)}})
	}
	for _, m := range s.Messages {
		table := Table{Name: m.Ident.Pascal, Struct: m.IsStruct()}
		for _, f := range m.Fields {
			table.Slots = append(table.Slots, slotOf(f))
			if f.IsMap() {
				tables = append(tables, Table{Name: f.Entry.Pascal, Slots: []Slot{scalar(keyIdent, f.MapKey), element(valueIdent, f)}})
			}
		}
		tables = append(tables, table)
	}
	return tables
}

// Steps returns the slots along a peek path, which never enters a well-known type.
func Steps(path schema.Path) []Slot { return lists.Map(path, slotOf) }

// IsOffset reports whether the slot's content must be built before its table is started.
func (s Slot) IsOffset() bool {
	return s.Vector || s.Kind == protoreflect.StringKind || s.Kind == protoreflect.BytesKind || s.Type != "" && !s.Struct
}

// BuildOrder returns the slots widest first, as schema.Message.BuildOrder does.
func (t Table) BuildOrder() []Slot {
	size := func(s Slot) int {
		if s.Vector {
			return 4
		}
		return s.ElementSize
	}
	slots := slices.Clone(t.Slots)
	slices.SortStableFunc(slots, func(a, b Slot) int { return size(b) - size(a) })
	return slots
}

func slotOf(f *schema.Field) Slot {
	vectorOf := func(table string) Slot {
		return Slot{Ident: f.Ident, Kind: protoreflect.MessageKind, Type: table, Vector: true, MapKey: f.MapKey, ElementSize: 4}
	}
	switch {
	case f.IsMap():
		return vectorOf(f.Entry.Pascal)
	case f.List && f.Kind == protoreflect.BytesKind:
		return vectorOf(schema.BytesTable)
	}
	slot := element(f.Ident, f)
	if inner := f.Unboxed(); inner != nil {
		slot = element(f.Ident, inner)
	}
	slot.Vector, slot.Nullable = f.List, f.Optional
	return slot
}

func element(ident schema.Ident, f *schema.Field) Slot {
	slot := scalar(ident, f.Kind)
	slot.ElementSize = f.ElementSize()
	if f.Message != nil {
		slot.Type, slot.Struct = f.Message.Ident.Pascal, f.Message.IsStruct()
	}
	return slot
}

func scalar(ident schema.Ident, kind protoreflect.Kind) Slot {
	return Slot{Ident: ident, Kind: schema.Scalar(kind), ElementSize: schema.KindSize(kind)}
}
