package bind

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// Scalar reads text, such as a value in a workload file, as one of a field's values.
func Scalar(f *schema.Field, text string) (schema.Value, bool) {
	v, err := newBinder(&input.Document{}).element(f, input.Node{Kind: input.Cell, Text: text})
	return v, err == nil
}

func (b *binder) scalar(f *schema.Field, node input.Node) (schema.Value, error) {
	isText := node.Kind == input.String || node.Kind == input.Cell || b.doc.Table != nil // any cell may be text
	switch {
	case f.Enum != nil:
		return b.enum(f, node)
	case f.Kind == protoreflect.StringKind:
		if !isText {
			return schema.Value{}, b.mismatch(f, node, "a string", "put it in quotes, or change the field's type")
		}
		return schema.Text(node.Text), nil
	case f.Kind == protoreflect.BytesKind:
		return b.bytes(f, node)
	case f.Kind == protoreflect.BoolKind:
		truth, err := strconv.ParseBool(strings.TrimSpace(node.Text))
		if err != nil || node.Kind != input.Bool && node.Kind != input.Cell {
			return schema.Value{}, b.mismatch(f, node, "a bool", "write true or false")
		}
		return schema.Bool(truth), nil
	case node.Kind != input.Number && !isText:
		return schema.Value{}, b.mismatch(f, node, article(f.Kind), "write a number, or change the field's type")
	case schema.IsFloat(f.Kind):
		return b.float(f, node)
	}
	v, ok := integer(f.Kind, node.Text)
	if !ok {
		return v, b.mismatch(f, node, article(f.Kind), "write a whole number in its range, or change the field's type")
	}
	if b.sampler != nil && !isPlainInteger(node.Text) {
		b.sampler.respelled(b.owner, "is an integer, so it comes back as plain digits")
	}
	b.sampler.sawScalar(f, b.owner, node.Kind == input.Number)
	return v, nil
}

func article(kind protoreflect.Kind) string {
	if strings.HasPrefix(kind.String(), "int") {
		return "an " + kind.String()
	}
	return "a " + kind.String()
}

// integer reads a whole number, which may be spelled like 2.0 or 1e3, if it is in the kind's range.
func integer(kind protoreflect.Kind, text string) (schema.Value, bool) {
	digits, negative := strings.CutPrefix(text, "-")
	magnitude, err := strconv.ParseUint(digits, 10, 64)
	if err != nil {
		decimal, isNumber := input.ParseDecimal(text)
		var whole bool
		if magnitude, whole = decimal.Magnitude(); !isNumber || !whole {
			return schema.Value{}, false
		}
	}
	bits := 8 * schema.KindSize(kind)
	switch {
	case schema.IsUnsigned(kind):
		return schema.Uint(magnitude), (!negative || magnitude == 0) && magnitude <= math.MaxUint64>>(64-bits)
	case negative:
		return schema.Int(int64(-magnitude)), magnitude <= 1<<(bits-1)
	default:
		return schema.Int(int64(magnitude)), magnitude < 1<<(bits-1)
	}
}

func mapKey(kind protoreflect.Kind, text string) (schema.Value, bool) {
	switch kind {
	case protoreflect.StringKind:
		return schema.Text(text), true
	case protoreflect.BoolKind:
		return schema.Bool(text == "true"), text == "true" || text == "false"
	default:
		return integer(kind, text)
	}
}

var nonFinite = map[string]float64{"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1)}

func (b *binder) float(f *schema.Field, node input.Node) (schema.Value, error) {
	if node.Kind != input.Number {
		if x, ok := nonFinite[node.Text]; ok {
			return schema.Float(x), nil
		}
		if _, ok := input.ParseDecimal(node.Text); !ok {
			remedy := "write a number, or change the field's type"
			if pointed := strings.Replace(node.Text, ",", ".", 1); isDecimal(pointed) {
				remedy = "write " + pointed
			}
			return schema.Value{}, b.mismatch(f, node, article(f.Kind), remedy)
		}
		b.sampler.respelled(b.owner, "is a number in quotes, and comes back without them")
	}
	bits := 8 * schema.KindSize(f.Kind)
	x, _ := strconv.ParseFloat(node.Text, bits) // out of range gives an infinity
	if math.IsInf(x, 0) {
		x = math.Copysign(map[int]float64{32: math.MaxFloat32, 64: math.MaxFloat64}[bits], x)
	}
	var scratch [32]byte
	if b.sampler == nil || string(input.AppendFloat(scratch[:0], x, bits)) == node.Text {
		return schema.Float(x), nil
	}
	if !keepsDigits(node.Text, x, bits) {
		b.sampler.warn("number-rounded", b.owner, "holds a number that a %s can't; it is measured as the nearest one", f.Kind)
		return schema.Float(x), nil
	}
	if node.Kind != input.Number {
		return schema.Float(x), nil
	}
	return schema.SpelledFloat(x, node.Text), nil
}

func isDecimal(text string) bool {
	_, ok := input.ParseDecimal(text)
	return ok
}

// keepsDigits reports whether the literal is x, either at its shortest or printed to the literal's own
// length, as %.17g prints it. A whole number must come back digit for digit.
func keepsDigits(literal string, x float64, bits int) bool {
	written, _ := input.ParseDecimal(literal)
	precisions := []int{-1, len(written.Digits) - 1}
	if !strings.ContainsAny(literal, ".eE") {
		precisions = precisions[:1]
	}
	for _, precision := range precisions {
		if held, _ := input.ParseDecimal(strconv.FormatFloat(x, 'e', precision, bits)); held == written {
			return true
		}
	}
	return false
}

func (b *binder) enum(f *schema.Field, node input.Node) (schema.Value, error) {
	if f.Enum.WellKnown && node.Kind == input.Null {
		return schema.Int(0), nil
	}
	if named := f.Enum.Desc.Values().ByName(protoreflect.Name(node.Text)); named != nil && node.Kind != input.Bool {
		if first, _ := f.Enum.NameOf(int64(named.Number())); first != node.Text {
			b.sampler.respelled(b.owner, "uses an alias of an enum value, which comes back under its first name")
		}
		b.sampler.sawScalar(f, b.owner, false)
		return schema.Int(int64(named.Number())), nil
	}
	v, ok := integer(protoreflect.Int32Kind, node.Text)
	_, named := f.Enum.NameOf(v.Int())
	if !ok || !named && f.Enum.Desc.IsClosed() {
		var names []string
		for _, value := range f.Enum.Values[:min(len(f.Enum.Values), 12)] {
			names = append(names, value.Name)
		}
		return v, b.mismatch(f, node, "the enum "+string(f.Enum.Desc.Name()), "write one of its values, such as "+strings.Join(names, ", "))
	}
	if b.sampler != nil {
		f.Enum.Hold(v.Int())
	}
	if named { // a number with no name says nothing about spelling
		b.sampler.sawScalar(f, b.owner, true)
	}
	if node.Kind != input.Number || !isPlainInteger(node.Text) {
		b.sampler.respelled(b.owner, "is an enum's number, so it comes back as plain digits")
	}
	return v, nil
}

func (b *binder) bytes(f *schema.Field, node input.Node) (schema.Value, error) {
	if node.Kind == input.Bytes {
		return schema.Text(node.Text), nil
	}
	alphabet := base64.RawStdEncoding
	if strings.ContainsAny(node.Text, "-_") {
		alphabet = base64.RawURLEncoding
	}
	decoded, err := alphabet.DecodeString(strings.TrimRight(node.Text, "="))
	if err != nil || node.Kind != input.String && node.Kind != input.Cell {
		return schema.Value{}, b.mismatch(f, node, "bytes", "write base64, or make the field a string")
	}
	if hex := strings.TrimPrefix(node.Text, "0x"); len(hex) >= 8 && len(hex)%2 == 0 &&
		(strings.Trim(hex, "0123456789abcdef") == "" || strings.Trim(hex, "0123456789ABCDEF") == "" && strings.Trim(hex, "A") != "") {
		b.sampler.warn("hex-as-base64", b.owner, "looks like hex, but bytes are read as base64, which makes it half as large again; convert it, or make the field a string")
	}
	if b.sampler.watchesSpelling(b.owner) && base64.StdEncoding.EncodeToString(decoded) != node.Text {
		b.sampler.respelled(b.owner, "comes back as standard base64, with padding")
	}
	return schema.Text(string(decoded)), nil
}

func (b *binder) timestamp(node input.Node) (schema.Value, error) {
	t, err := time.Parse(time.RFC3339Nano, node.Text)
	if err != nil || t.UTC().Year() < 1 || t.UTC().Year() > 9999 {
		return schema.Value{}, b.doc.Errorf(node.Offset, "%s is %s, but its field is a Timestamp; write it like 2024-05-01T12:30:00Z, or change the field's type", b.subject(), node.Describe())
	}
	if _, offset := t.Zone(); offset != 0 {
		b.sampler.warn("timestamp-offset", b.owner, "has a time zone, which a Timestamp doesn't keep; it is measured as the same instant in UTC")
	} else if !isPlainTimestamp(node.Text) {
		b.sampler.respelled(b.owner, "is a Timestamp, so it comes back with Z and the fewest of 0, 3, 6 or 9 decimals")
	}
	return schema.Items([]schema.Value{schema.Int(t.Unix()), schema.Int(int64(t.Nanosecond()))}), nil
}

func (b *binder) viaProtoJSON(m *schema.Message, node input.Node) (schema.Value, error) {
	message, written := dynamicpb.NewMessage(m.Desc), node.AppendJSON(nil)
	if err := (protojson.UnmarshalOptions{Resolver: m.Source.Types}).Unmarshal(written, message); err != nil {
		_, cause, _ := strings.Cut(err.Error(), "): ")
		return schema.Value{}, b.doc.Errorf(node.Offset, "%s isn't a valid %s: %s; spell it as ProtoJSON does, and import the .proto of any type that it names", b.subject(), m.Desc.Name(), cause)
	}
	if b.sampler.watchesSpelling(b.owner) && !spelledAsProtoJSON(written, message, m.Source) {
		b.sampler.respelled(b.owner, "holds a google.protobuf."+string(m.Desc.Name())+", which comes back as ProtoJSON spells it, not as it was written")
	}
	return m.FromProto(message)
}
