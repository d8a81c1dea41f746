package bind

import (
	"maps"
	"slices"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// UnknownKeys checks a live reply as Value would, but passes over the keys that the schema lacks, and
// returns them sorted. A document with none but such keys is another message, and so an error.
func UnknownKeys(doc *input.Document, m *schema.Message) ([]string, error) {
	b := newBinder(doc)
	b.unknown = map[string]bool{}
	if _, err := b.message(m, doc.Root); err != nil {
		return nil, err
	}
	if len(b.unknown) > 0 && !b.sawKnown {
		return nil, doc.Errorf(doc.Root.Offset, "it has none of the input's keys")
	}
	return slices.Sorted(maps.Keys(b.unknown)), nil
}
