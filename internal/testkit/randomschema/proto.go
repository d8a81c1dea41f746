package randomschema

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

var (
	keyTypes    = strings.Fields("string string int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 bool")
	scalarTypes = append(strings.Fields("double float bytes Small Wide"), keyTypes...)
	wellKnown   = strings.Fields(`Timestamp Timestamp Duration FieldMask Any Empty Value Struct ListValue NullValue
		Int64Value UInt32Value StringValue BytesValue BoolValue FloatValue`)

	// The names are keywords, and what generators make from other names.
	messageNames = strings.Fields("Order OrderT OrderView Builder Type List Error String Model Object Data Self Descriptor order_line HTTP2Error")
	fieldNames   = strings.Fields(`id class type self value values has_value value_count get_value value_list order descriptor
		string_value raw_value default import bytes list size reset builder HTTPCode x_1_y in from None choice_case __proto`)
)

// distinct picks some of the choices, in a random order.
func distinct[T any](t *rapid.T, choices []T, count int) (picked []T) {
	choices = slices.Clone(choices)
	for range count {
		at := pick(t, len(choices))
		picked, choices = append(picked, choices[at]), slices.Delete(choices, at, at+1)
	}
	return picked
}

// drawProto writes a .proto of a few messages that refer to each other. The first is the root.
func drawProto(t *rapid.T, syntax string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "syntax = %q;\n", syntax)
	for _, file := range strings.Fields("timestamp duration field_mask any empty struct wrappers") {
		fmt.Fprintf(&out, "import \"google/protobuf/%s.proto\";\n", file)
	}
	out.WriteString("enum Small { NONE = 0; one = 1; BELOW = -3; }\nenum Wide { ZERO = 0; FAR = 700; }\n")
	messages := distinct(t, messageNames, 3)
	for m, name := range messages {
		drawType := func() string {
			switch pick(t, 6) {
			case 0:
				return "google.protobuf." + oneOf(t, wellKnown...)
			case 1, 2:
				return "." + messages[oneOf(t, (m+1)%len(messages), min(m+1, len(messages)-1), m)]
			default:
				return oneOf(t, scalarTypes...)
			}
		}
		fmt.Fprintf(&out, "message %s {\n%s}\n", name, drawFields(t, syntax, drawType))
	}
	return out.String()
}

// drawFields declares fields in no order of their numbers, so a oneof's may lie around others.
func drawFields(t *rapid.T, syntax string, drawType func() string) string {
	numbers := []int{1, 2, 3, 4, 5, 6, 7, 8, 15, 16, 2047, 2048, 536870911}
	numbers, names := distinct(t, numbers, 12), distinct(t, fieldNames, 12)
	var out strings.Builder
	for n := 0; n < len(names); n += 2 {
		field, second := fmt.Sprintf("%s = %d;", names[n], numbers[n]), fmt.Sprintf("%s = %d;", names[n+1], numbers[n+1])
		switch pick(t, 9) {
		case 0, 1:
			fmt.Fprintf(&out, "oneof choice%s { %s %s %s %s }\n", strings.Repeat("x", n), drawType(), field, drawType(), second)
		case 2:
			fmt.Fprintf(&out, "map<%s, %s> %s\n", oneOf(t, keyTypes...), drawType(), field)
		case 3, 4:
			fmt.Fprintf(&out, "repeated %s %s\n", drawType(), field)
		case 5:
			fmt.Fprintf(&out, "optional %s %s\n", drawType(), field)
		default:
			fmt.Fprintf(&out, "%s %s %s\n", map[string]string{"proto2": "optional"}[syntax], drawType(), field)
		}
	}
	return out.String()
}
