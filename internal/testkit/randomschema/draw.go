package randomschema

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"pgregory.net/rapid"

	"whichwire/internal/schema"
)

var (
	usualKeys = []string{"id", "user name", "größe", "名前", "dc:title", "@type", "<b>", "a.b", "type", "time.Now()", "50%s", "x(y)", "-x"}
	oddKeys   = []string{"", "-", "a,b", `q"q`, "back`tick", "new\nline", "it's", " edge ", "ID", "\\", "😀", "_msgpack", `"whichwire/generated/plain"`}
)

// chance is true about one time in n. rapid's own integers lean towards small values.
func chance(t *rapid.T, n int) bool { return pick(t, n) == 0 }

func pick(t *rapid.T, n int) int {
	return int((rapid.Uint64().Draw(t, "pick") + rapid.Uint64().Draw(t, "pick") + 1) * 0x9e3779b97f4a7c15 >> 33 % uint64(n))
}

func oneOf[T any](t *rapid.T, choices ...T) T { return choices[pick(t, len(choices))] }

// drawSpelling gives the fields the keys and habits that a sample could have taught them.
func drawSpelling(t *rapid.T, s *schema.Schema) {
	for _, m := range s.Messages {
		if m.WellKnown {
			continue
		}
		keys := usualKeys
		if chance(t, 6) {
			keys = append(oddKeys, "id")
		}
		for _, f := range m.Fields {
			key := oneOf(t, keys...)
			if !slices.ContainsFunc(m.Fields, func(f *schema.Field) bool { return f.Key == key }) {
				f.Key = key
			}
			if f.Unset = oneOf(t, schema.Written, schema.Omitted, schema.Null); f.Optional && f.Unset == schema.Written || f.Oneof != nil || f.NullSetsIt() {
				f.Unset = schema.Omitted
			}
			f.Quoted = (schema.IsSigned(f.Kind) || schema.IsUnsigned(f.Kind)) && chance(t, 4)
			f.EnumNumbers = f.Enum != nil && chance(t, 3)
		}
	}
}

func drawMessage(t *rapid.T, m *schema.Message, depth int) schema.Value {
	items := func(values ...schema.Value) schema.Value { return schema.Items(values) }
	switch {
	case m.Shape == schema.Timestamp:
		return items(schema.Int(oneOf[int64](t, 0, -1, 1.7e9, 1.8e9, 253402300799, -62135596800)), schema.Int(oneOf[int64](t, 0, 5e8, 1)))
	case m.Shape == schema.Duration:
		return items(schema.Int(oneOf[int64](t, 0, 315576000000)), schema.Int(oneOf[int64](t, 0, 5e8)))
	case m.IsAny():
		return items(schema.Text("type.googleapis.com/google.protobuf.Int32Value"), schema.Text("\x08\x07"))
	case m.Shape == schema.Opaque:
		return items(items(schema.Text("a.b_c"), schema.Text("d")))
	}
	values := make([]schema.Value, len(m.Fields))
	for _, o := range m.Oneofs {
		if f := oneOf(t, o.Fields...); m.Shape == schema.Mixed || depth > 0 && !chance(t, 3) {
			values[f.Index] = drawElement(t, f, depth)
		}
	}
	for _, f := range m.Fields {
		if f.Oneof == nil && (f.Message == nil || depth > 0) && !chance(t, 4) {
			values[f.Index] = drawField(t, f, depth)
		}
	}
	return schema.Items(values)
}

func drawField(t *rapid.T, f *schema.Field, depth int) schema.Value {
	if f.Singular() {
		return drawElement(t, f, depth)
	}
	var items []schema.Value
	seen := map[string]bool{}
	for range pick(t, 4) {
		if f.IsMap() {
			key := drawScalar(t, f.MapKey)
			if seen[schema.KeyText(f.MapKey, key)] {
				continue
			}
			seen[schema.KeyText(f.MapKey, key)], items = true, append(items, key)
		}
		items = append(items, drawElement(t, f, depth))
	}
	return schema.Items(items)
}

func drawElement(t *rapid.T, f *schema.Field, depth int) schema.Value {
	switch {
	case f.Message != nil:
		return drawMessage(t, f.Message, depth-1)
	case f.Enum != nil && !f.Enum.WellKnown && !f.Enum.Desc.IsClosed() && chance(t, 30):
		return schema.Int(9)
	case f.Enum != nil:
		return schema.Int(int64(oneOf(t, f.Enum.Values...).Number))
	case schema.IsFloat(f.Kind) && f.Oneof == nil && chance(t, 30):
		return schema.Float(oneOf(t, math.Inf(1), math.Inf(-1), math.NaN()))
	default:
		return drawScalar(t, f.Kind)
	}
}

func drawScalar(t *rapid.T, kind protoreflect.Kind) schema.Value {
	switch schema.Scalar(kind) {
	case protoreflect.BoolKind:
		return schema.Bool(chance(t, 2))
	case protoreflect.Int32Kind:
		return schema.Int(int64(oneOf(t, 0, math.MinInt32, rapid.Int32().Draw(t, "int32"))))
	case protoreflect.Int64Kind:
		return schema.Int(oneOf(t, 0, math.MinInt64, math.MaxInt64, rapid.Int64().Draw(t, "int64")))
	case protoreflect.Uint32Kind:
		return schema.Uint(uint64(oneOf(t, 0, math.MaxUint32, rapid.Uint32().Draw(t, "uint32"))))
	case protoreflect.Uint64Kind:
		return schema.Uint(oneOf(t, 0, math.MaxUint64, rapid.Uint64().Draw(t, "uint64")))
	case protoreflect.FloatKind:
		return schema.Float(float64(oneOf(t, 0, 0.1, 2, rapid.Float32Range(-1e30, 1e30).Draw(t, "float")) + 0))
	case protoreflect.DoubleKind:
		return schema.Float(oneOf(t, 0, 0.1, 2, rapid.Float64Range(-1e300, 1e300).Draw(t, "double")) + 0)
	case protoreflect.BytesKind:
		return schema.Text(string(rapid.SliceOfN(rapid.Byte(), 0, 9).Draw(t, "bytes")))
	default:
		return schema.Text(oneOf(t, "", "plain", rapid.StringN(0, 9, -1).Draw(t, "string")))
	}
}

// drawPeek walks to a string, a number or a boolean, or gives up.
func drawPeek(t *rapid.T, m *schema.Message) (path schema.Path) {
	for range 30 {
		if len(m.Fields) == 0 {
			return nil
		}
		f := oneOf(t, m.Fields...)
		if f.IsMap() || f.Enum != nil || f.Kind == protoreflect.BytesKind || f.Message != nil && f.Message.Shape > schema.Mixed {
			continue
		}
		if path, m = append(path, f), f.Message; m == nil {
			return path
		}
	}
	return nil
}

// JSON writes a value with the things that inference wraps: nulls, nested lists and mixed types.
func JSON(t *rapid.T, depth int) string {
	var parts []string
	switch kind := pick(t, 5); {
	case depth == 0 || kind == 0:
		return oneOf(t, "null", "true", "false", "0", "-7", "18446744073709551615", "0.25", `""`, `"x"`, "[]", "{}")
	case kind <= 2:
		for range 1 + pick(t, 3) {
			parts = append(parts, JSON(t, depth-1))
		}
		if chance(t, 2) {
			parts = []string{parts[0], oneOf(t, "null", "[]", parts[0])}
		}
		return "[" + strings.Join(parts, ",") + "]"
	default:
		for _, key := range []string{"a", "b", oneOf(t, "c", "c", "c", "d", "A", "e,f")} {
			if !chance(t, 4) {
				parts = append(parts, fmt.Sprintf("%q:%s", key, JSON(t, depth-1)))
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
}
