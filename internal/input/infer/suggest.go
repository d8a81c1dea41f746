package infer

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

const (
	mostEnumValues  = 12
	mostSuggestions = 10
)

// stringUse sums up the values of one string field.
type stringUse struct {
	count, timestamps int
	distinct          map[string]bool
}

// Suggest names the string fields that might be enums or timestamps. It quotes no value.
func Suggest(model *schema.Schema, root *schema.Message, data schema.Value) []string {
	uses := map[*schema.Field]*stringUse{}
	root.Walk(data, func(m *schema.Message, f *schema.Field, content schema.Value) bool {
		if f.Kind != protoreflect.StringKind || !f.Singular() || m.Shape != schema.Record || content.Text() == "" {
			return true
		}
		use := uses[f]
		if use == nil {
			use = &stringUse{distinct: map[string]bool{}}
			uses[f] = use
		}
		if use.timestamps == use.count {
			if _, err := time.Parse(time.RFC3339Nano, content.Text()); err == nil {
				use.timestamps++
			}
		}
		if use.count++; len(use.distinct) <= mostEnumValues {
			use.distinct[content.Text()] = true
		}
		return true
	})
	var suggestions []string
	for _, m := range model.Messages {
		for _, f := range m.Fields {
			switch use := uses[f]; {
			case use == nil || len(suggestions) == mostSuggestions:
			case use.timestamps == use.count:
				suggestions = append(suggestions, fmt.Sprintf("%q in %s could be a Timestamp: every value is RFC 3339", f.Key, m.Desc.Name()))
			case len(use.distinct) <= mostEnumValues && use.count >= 20 && use.count >= 10*len(use.distinct):
				suggestions = append(suggestions, fmt.Sprintf("%q in %s could be an enum: %d distinct in %d values", f.Key, m.Desc.Name(), len(use.distinct), use.count))
			}
		}
	}
	return suggestions
}
