package rules

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichwire/runners/go/server/problem"
)

// Check holds one rule against the values that a Getter shows it. It keeps the first violation of each rule.
type Check struct {
	rule       *rule
	broken     bool
	violations []problem.Violation
}

func (c *Check) fail(name, format string, args ...any) {
	if !c.broken {
		c.broken = true
		c.violations = append(c.violations, problem.Violation{Field: c.rule.Path, Rule: name, Detail: fmt.Sprintf(format, args...)})
	}
}

// Missing stands for a field that is unset, or lies inside a message that is.
func (c *Check) Missing() { c.Present(false) }

// Present says whether the field holds something: it is set, and isn't empty or an implicit zero.
func (c *Check) Present(present bool) {
	if !present && c.rule.Required {
		c.fail("required", "is required")
	}
}

// Length takes the size of text or bytes, or the number of a list's or a map's elements.
func (c *Check) Length(n int) {
	c.Present(n > 0)
	if r := c.rule; r.MinLength != nil && n < *r.MinLength {
		c.fail("min_length", "has length %d, and the least is %d", n, *r.MinLength)
	} else if r.MaxLength != nil && n > *r.MaxLength {
		c.fail("max_length", "has length %d, and the most is %d", n, *r.MaxLength)
	}
}

// Text takes a string, which may point into the request's body.
func (c *Check) Text(s string) {
	if r := c.rule; r.pattern != nil && !r.pattern.MatchString(s) {
		c.fail("pattern", "doesn't match %s", r.Pattern)
	}
	if c.rule.Allowed != nil {
		c.allowed(c.rule.texts[s])
	}
}

// Bool takes a boolean.
func (c *Check) Bool(b bool) { c.allowed(c.rule.texts[strconv.FormatBool(b)]) }

// Int takes a signed integer or an enum's number.
func (c *Check) Int(n int64) {
	x := float64(n)
	c.within(x, x >= math.MaxInt64 || n < int64(x), x < math.MaxInt64 && n > int64(x))
	c.allowed(c.rule.ints[n])
}

// Uint takes an unsigned integer.
func (c *Check) Uint(n uint64) {
	x := float64(n)
	c.within(x, x >= math.MaxUint64 || n < uint64(x), x < math.MaxUint64 && n > uint64(x))
	c.allowed(c.rule.uints[n])
}

// Float takes a double.
func (c *Check) Float(x float64) {
	c.within(x, false, false)
	c.allowed(slices.Contains(c.rule.floats, x))
}

// Float32 takes a float. It is compared by its shortest digits, so that 0.1 is within a maximum of 0.1.
func (c *Check) Float32(x float32) {
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'g', -1, 32), 64)
	c.Float(shortest)
}

// within checks a number that is x, or was rounded to x from just below or above. NaN is in no range.
func (c *Check) within(x float64, below, above bool) {
	if r := c.rule; r.Min != nil && (math.IsNaN(x) || x < *r.Min || x == *r.Min && below) {
		c.fail("min", "must be at least %v", *r.Min)
	} else if r.Max != nil && (math.IsNaN(x) || x > *r.Max || x == *r.Max && above) {
		c.fail("max", "must be at most %v", *r.Max)
	}
}

func (c *Check) allowed(found bool) {
	if !found && len(c.rule.Allowed) > 0 && !c.broken {
		c.fail("allowed", "must be one of %s", strings.Join(c.rule.Allowed, ", "))
	}
}
