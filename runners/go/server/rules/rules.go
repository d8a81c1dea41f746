// Package rules is the one rule engine. It sees a record only through generated getters, so it works
// alike on plain structs, Protobuf messages and FlatBuffers read in place.
package rules

import (
	"fmt"
	"regexp"
	"strconv"

	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/problem"
)

// Getter shows a Check what a record holds at one rule's path: each value that it finds there, or Missing.
type Getter func(record any, c *Check)

// Set is a workload's rules, in the order of their getters.
type Set []rule

type rule struct {
	contract.Rule
	pattern *regexp.Regexp
	// The allowed values, under each type that they parse as.
	texts  map[string]bool
	ints   map[int64]bool
	uints  map[uint64]bool
	floats []float64
}

// Compile prepares rules for use.
func Compile(specs []contract.Rule) (Set, error) {
	set := make(Set, len(specs))
	for i, spec := range specs {
		r := rule{Rule: spec, texts: map[string]bool{}, ints: map[int64]bool{}, uints: map[uint64]bool{}}
		if spec.Pattern != "" {
			var err error
			if r.pattern, err = regexp.Compile(spec.Pattern); err != nil {
				return nil, fmt.Errorf("rules: %s: %w", spec.Path, err)
			}
		}
		for _, value := range spec.Allowed {
			r.allow(value)
		}
		set[i] = r
	}
	return set, nil
}

func (r *rule) allow(value string) {
	r.texts[value] = true
	if n, named := r.Enum[value]; named {
		r.ints[int64(n)] = true
	}
	if n, err := strconv.ParseInt(value, 10, 64); err == nil {
		r.ints[n] = true
	}
	if n, err := strconv.ParseUint(value, 10, 64); err == nil {
		r.uints[n] = true
	}
	if x, err := strconv.ParseFloat(value, 64); err == nil {
		r.floats = append(r.floats, x)
	}
}

// Apply returns a problem that names each field that breaks a rule, or nil. c must be zero.
func (s Set) Apply(getters []Getter, record any, c *Check) error {
	for i := range s {
		c.rule, c.broken = &s[i], false
		getters[i](record, c)
	}
	if c.violations != nil {
		return problem.Invalid(c.violations...)
	}
	return nil
}
