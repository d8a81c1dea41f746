package fake

import (
	"math"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// epoch anchors every date, so that a seed gives the same data on any day.
var epoch = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

const year = 365 * 24 * 3600

// numberRanges guides a number by a word of its field's name.
var numberRanges = []struct {
	words     string
	low, high float64
	decimals  int
}{
	{"lat latitude", -90, 90, 6},
	{"lon lng longitude", -180, 180, 6},
	{"age", 18, 90, 0},
	{"year", 1990, 2025, 0},
	{"month", 1, 12, 0},
	{"day", 1, 28, 0},
	{"port", 1024, 65535, 0},
	{"percent percentage score progress", 0, 100, 1},
	{"rating stars priority level version rank", 1, 5, 1},
	{"ratio probability confidence", 0, 1, 4},
	{"quantity qty count limit", 1, 50, 0},
	{"cents micros bytes size", 100, 500_000, 0},
	{"price amount total cost balance fee tax", 1, 2000, 2},
	{"id", 1000, 9_999_999, 0},
	{"ms millis", float64(epoch.UnixMilli()), float64(epoch.UnixMilli() + 1000*year), 0},
	{"at time timestamp date created updated", float64(epoch.Unix()), float64(epoch.Unix() + year), 0},
}

func nameWords(f *schema.Field) []string { return schema.Words(string(f.Desc.Name()), "") }

func (g *generator) scalar(f, named *schema.Field, hint Hint) schema.Value {
	switch {
	case f.Enum != nil:
		return g.enum(f.Enum)
	case f.Kind == protoreflect.BoolKind:
		return schema.Bool(g.Bool())
	case f.Kind == protoreflect.StringKind || f.Kind == protoreflect.BytesKind && (hint.As != "" || hint.Template != ""):
		return schema.Text(g.text(named, hint))
	case f.Kind == protoreflect.BytesKind:
		content := make([]byte, g.chars(hint, 16, 32))
		for i := range content {
			content[i] = g.Uint8()
		}
		return schema.Text(string(content))
	}
	if hint.Sequence == nil && hint.Min == nil && hint.Max == nil && strings.EqualFold(string(named.Desc.Name()), "id") {
		hint.Sequence = new(int64(1)) // records are found by their id, so it must not repeat
	}
	if hint.Sequence != nil && !schema.IsFloat(f.Kind) {
		return schema.Int(*hint.Sequence + int64(g.made[named]-1))
	}
	x := g.number(f.Kind, named, hint)
	switch {
	case f.Kind == protoreflect.FloatKind:
		return schema.Float(float64(float32(x)))
	case f.Kind == protoreflect.DoubleKind:
		return schema.Float(x)
	case x < 0:
		return schema.Int(int64(x))
	default:
		return schema.Uint(uint64(x))
	}
}

func (g *generator) number(kind protoreflect.Kind, named *schema.Field, hint Hint) float64 {
	if hint.Sequence != nil {
		return float64(*hint.Sequence + int64(g.made[named]-1))
	}
	return g.numberFor(kind, nameWords(named), hint)
}

// numberFor goes by the last word of a name.
func (g *generator) numberFor(kind protoreflect.Kind, words []string, hint Hint) float64 {
	lowest, highest := limits(kind)
	low, high, decimals := 1.0, 1000.0, 2
	for _, guide := range numberRanges {
		isTime := guide.low > 1e9
		if slices.Contains(strings.Fields(guide.words), words[len(words)-1]) && (!isTime || schema.KindSize(kind) == 8) {
			low, high, decimals = max(guide.low, lowest), min(guide.high, highest), guide.decimals
			break
		}
	}
	if hint.Min != nil {
		low, high = *hint.Min, min(max(high, *hint.Min+high-low), highest)
	}
	if hint.Max != nil {
		if high = *hint.Max; low > high {
			low = max(high-1000, lowest)
		}
	}
	if !schema.IsFloat(kind) {
		return min(math.Floor(math.Ceil(low)+g.Float64()*(math.Floor(high)-math.Ceil(low)+1)), math.Floor(high))
	}
	if hint.Decimals != nil {
		decimals = *hint.Decimals
	}
	scale := math.Pow10(decimals)
	return math.Round((low+g.Float64()*(high-low))*scale)/scale + 0 // adding 0 turns -0 into 0
}

// moment is a whole second within a year, or with per_day, the next of a run of days.
func (g *generator) moment(named *schema.Field, hint Hint) time.Time {
	if hint.PerDay > 0 {
		return epoch.AddDate(0, 0, (g.made[named]-1)/hint.PerDay).Add(time.Duration(g.IntN(24*3600)) * time.Second)
	}
	return epoch.Add(time.Duration(g.IntN(year)) * time.Second)
}

func (g *generator) chars(hint Hint, low, high int) int {
	if hint.Chars != nil {
		low, high = hint.Chars.Low, hint.Chars.High
	}
	return g.IntRange(low, high)
}
