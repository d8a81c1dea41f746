// Package inspect finds the values that one format takes and another can't write. Generated code walks
// a record through a Report before it is saved, so that no save can spoil a later read.
package inspect

import (
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/durationpb"

	"whichwire/runners/go/server/problem"
)

// MaxDepth is the nesting of messages at which Protobuf's C++, Java and Swift libraries stop.
const MaxDepth = 100

// The years 1 to 9999, which RFC 3339 can write.
const (
	minSeconds = -62135596800
	maxSeconds = 253402300799
)

// Report is what a walk over one record found.
type Report struct {
	// Violation is the first value that can't be kept.
	Violation *problem.Violation
	// Unusual is true where the walk can't vouch for the record, and only trying each library can.
	Unusual bool
	// Bytes is about the memory that the record holds.
	Bytes int

	depth int
}

func (r *Report) refuse(field, rule, detail string) {
	if r.Violation == nil {
		r.Violation = &problem.Violation{Field: field, Rule: rule, Detail: detail}
	}
}

// Enter starts on a message of the given size. Where it returns true, Leave must follow.
func (r *Report) Enter(name string, size uintptr) bool {
	if r.depth == MaxDepth {
		r.refuse(name, "depth", "is nested more than 100 messages deep")
		return false
	}
	r.depth++
	r.Bytes += int(size)
	return true
}

// Leave ends a message.
func (r *Report) Leave() { r.depth-- }

// Doubt marks the record Unusual if the condition holds.
func (r *Report) Doubt(condition bool) { r.Unusual = r.Unusual || condition }

// Text takes a string.
func (r *Report) Text(field, s string) {
	r.Bytes += len(s)
	if !utf8.ValidString(s) {
		r.refuse(field, "utf8", "isn't valid UTF-8")
	}
}

// Float takes a float or a double.
func (r *Report) Float(field string, x float64) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		r.refuse(field, "finite", "is NaN or infinite, which JSON has no number for")
	}
}

// Oneof takes whether each member of a oneof is set.
func (r *Report) Oneof(name string, members ...bool) {
	if i := slices.Index(members, true); i >= 0 && slices.Contains(members[i+1:], true) {
		r.refuse(name, "oneof", "has more than one member set")
	}
}

// Span is the two numbers of a Timestamp or a Duration.
type Span struct {
	seconds int64
	nanos   int32
}

// SpanOf makes a Span.
func SpanOf(seconds int64, nanos int32) Span { return Span{seconds, nanos} }

// Timestamp takes a Timestamp. Some libraries write Go's zero time as null.
func (r *Report) Timestamp(field string, s Span) {
	r.Doubt(s.seconds == minSeconds)
	if s.seconds < minSeconds || s.seconds > maxSeconds || s.nanos < 0 || s.nanos >= 1e9 {
		r.refuse(field, "timestamp", "isn't a time in the years 1 to 9999")
	}
}

// Duration takes a Duration.
func (r *Report) Duration(field string, s Span) {
	if (&durationpb.Duration{Seconds: s.seconds, Nanos: s.nanos}).CheckValid() != nil {
		r.refuse(field, "duration", "isn't a duration within 10,000 years")
	}
}

// Time takes a plain Timestamp. Some offsets can be read but not written.
func (r *Report) Time(field string, t time.Time) {
	r.Timestamp(field, Span{seconds: t.Unix()})
	_, offset := t.Zone()
	r.Doubt(offset != 0)
}
