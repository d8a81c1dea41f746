package input

import (
	"math"
	"strconv"
	"strings"
)

// AppendFloat writes a finite number with the fewest digits that read back the same, as JavaScript and
// Go do. bits is 32 or 64.
func AppendFloat(out []byte, x float64, bits int) []byte {
	if size := math.Abs(x); size == 0 || 1e-6 <= size && size < 1e21 || bits == 32 && float32(size) == 1e-6 {
		return strconv.AppendFloat(out, x, 'f', -1, bits)
	}
	out = strconv.AppendFloat(out, x, 'e', -1, bits)
	if n := len(out); out[n-4] == 'e' && out[n-2] == '0' {
		out = append(out[:n-2], out[n-1])
	}
	return out
}

// NonFinite returns the string that JSON uses for NaN or an infinity, and "" for any other number.
func NonFinite(x float64) string {
	switch {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	default:
		return ""
	}
}

// Decimal is a number as its significant digits, times ten to Exponent. Zero has no digits.
type Decimal struct {
	Negative bool
	Digits   string
	Exponent int
}

// ParseDecimal reads a number in JSON's grammar, leading zeros allowed, without rounding it.
func ParseDecimal(text string) (d Decimal, ok bool) {
	text, d.Negative = strings.CutPrefix(text, "-")
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		// An exponent out of range comes back clamped, which is as far out of range for any number.
		exponent, _ := strconv.ParseInt(text[i+1:], 10, 31)
		if unsigned := strings.TrimLeft(text[i+1:], "+-"); !allDigits(unsigned) || len(text[i+1:]) > len(unsigned)+1 {
			return d, false
		}
		text, d.Exponent = text[:i], int(exponent)
	}
	whole, fraction, pointed := strings.Cut(text, ".")
	if !allDigits(whole) || pointed && !allDigits(fraction) {
		return d, false
	}
	digits := strings.TrimLeft(whole+fraction, "0")
	if d.Digits = strings.TrimRight(digits, "0"); d.Digits == "" {
		return Decimal{}, true
	}
	d.Exponent += len(digits) - len(d.Digits) - len(fraction)
	return d, true
}

// Magnitude returns the absolute value of a whole number that fits 64 bits.
func (d Decimal) Magnitude() (uint64, bool) {
	if d.Exponent < 0 || len(d.Digits)+d.Exponent > 20 {
		return 0, false
	}
	n, err := strconv.ParseUint("0"+d.Digits+strings.Repeat("0", d.Exponent), 10, 64)
	return n, err == nil
}

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}
