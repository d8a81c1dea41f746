// Package units writes figures for people: three significant digits, and the unit that suits them.
package units

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Count writes every digit, in groups of three.
func Count(n int) string { return english.Sprintf("%d", n) }

// Plural writes a count with its noun, as in "1 record" and "2 records".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// List joins the first few names with commas, and counts the rest.
func List(names []string, most int) string {
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", and " + strconv.Itoa(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}

// Number writes three significant digits, or the whole number where that has more.
func Number(value float64) string {
	if math.Abs(value) >= 999.5 {
		return english.Sprintf("%.0f", value)
	}
	return strconv.FormatFloat(Round(value, 3), 'f', -1, 64)
}

// Round keeps that many significant digits.
func Round(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
	return rounded
}

// Percent writes a fraction as a whole percentage, with a decimal where rounding would claim all or nothing.
func Percent(fraction float64) string {
	percent, decimals := 100*fraction, 0
	if size := math.Abs(percent); size > 0 && size < 0.95 || size > 99.5 && size < 100 {
		decimals = 1
	}
	return english.Sprintf("%.*f%%", decimals, percent)
}

// Change writes how far after is from before, with its sign. It is empty where before is zero.
func Change(before, after float64) string {
	switch {
	case before == 0:
		return ""
	case math.Abs(after/before-1) < 0.0005:
		return "0%"
	case after > before:
		return "+" + Percent(after/before-1)
	}
	return Percent(after/before - 1)
}

// Nanoseconds writes a time.
func Nanoseconds(ns float64) string { return scaled(ns, "ns", "µs", "ms", "s") }

// Microseconds writes a time.
func Microseconds(us float64) string { return Nanoseconds(us * 1e3) }

// Milliseconds writes a time.
func Milliseconds(ms float64) string { return Nanoseconds(ms * 1e6) }

// Bytes writes a size. A kilobyte is 1,000 bytes.
func Bytes(bytes float64) string { return scaled(bytes, "B", "kB", "MB", "GB", "TB") }

// Kbps writes a bandwidth.
func Kbps(kbps float64) string { return scaled(kbps, "kbit/s", "Mbit/s", "Gbit/s") }

// Dollars writes an amount: whole from $100, with cents from 10 cents, and to two digits below that.
func Dollars(amount float64) string {
	switch {
	case amount < 0:
		return "-" + Dollars(-amount)
	case amount >= 99.995:
		return english.Sprintf("$%.0f", amount)
	case amount >= 0.0995:
		return english.Sprintf("$%.2f", amount)
	}
	return "$" + strconv.FormatFloat(Round(amount, 2), 'f', -1, 64)
}

// Writer returns the function for a unit as the results file names it: ms, us, ns, percent or bytes.
func Writer(unit string) func(float64) string {
	switch unit {
	case "ms":
		return Milliseconds
	case "us":
		return Microseconds
	case "ns":
		return Nanoseconds
	case "percent":
		return func(percent float64) string { return Percent(percent / 100) }
	case "bytes":
		return Bytes
	}
	return Number
}

func scaled(value float64, names ...string) string {
	for len(names) > 1 && math.Abs(value) >= 999.5 {
		value, names = value/1000, names[1:]
	}
	return Number(value) + " " + names[0]
}
