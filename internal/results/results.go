// Package results is the results file. Outside scripts read its keys, so add to them but never
// rename one. It never holds the user's records, request headers or passwords.
package results

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Version is the format version of the results files that this release writes.
const Version = 1

// Results is everything that one command measured, and all that a report may read.
type Results struct {
	Version     int         `json:"version"`
	Workload    Workload    `json:"workload"`
	Environment Environment `json:"environment"`
	// Question is what the advice starts from. Only run asks one.
	Question *Question `json:"question,omitempty"`
	// Recommendation is nil where there is no question.
	Recommendation *Recommendation `json:"recommendation,omitempty"`
	// Endpoints and LeftOut are empty unless the input is an API. With a recommendation, the endpoint
	// that would save the most comes first.
	Endpoints []Endpoint `json:"endpoints"`
	LeftOut   []LeftOut  `json:"left_out"`
	Rows
	// Checks come from verify.
	Checks []Check `json:"checks,omitempty"`
	// Verdict is only in files of earlier releases, and is kept so that they are written again whole.
	Verdict []json.RawMessage `json:"verdict,omitempty"`
}

// Rows is what a stage returns.
type Rows struct {
	Sizes       []Size       `json:"sizes"`
	FieldSizes  []FieldSize  `json:"field_sizes"`
	Codecs      []Codec      `json:"codecs"`
	Compressors []Compressor `json:"compressors"`
	Fetches     []Fetch      `json:"fetches"`
	Loads       []Load       `json:"loads"`
	Bundles     []Bundle     `json:"bundles"`
	Runtimes    []Runtime    `json:"runtimes"`
	Skipped     []Skipped    `json:"skipped"`
	Failed      []Failed     `json:"failed"`
	Warnings    []Warning    `json:"warnings"`
}

// Add appends another stage's rows. A runtime, skip, failure or warning is kept once.
func (r *Rows) Add(more Rows) {
	r.Sizes = append(r.Sizes, more.Sizes...)
	r.FieldSizes = append(r.FieldSizes, more.FieldSizes...)
	r.Codecs = append(r.Codecs, more.Codecs...)
	r.Compressors = append(r.Compressors, more.Compressors...)
	r.Fetches = append(r.Fetches, more.Fetches...)
	r.Loads = append(r.Loads, more.Loads...)
	r.Bundles = appendNew(r.Bundles, more.Bundles)
	r.Runtimes = appendNew(r.Runtimes, more.Runtimes)
	r.Skipped = appendNew(r.Skipped, more.Skipped)
	r.Failed = appendNew(r.Failed, more.Failed)
	r.Warnings = appendNew(r.Warnings, more.Warnings)
}

// Measured reports whether any stage produced a figure.
func (r *Rows) Measured() bool {
	return len(r.Sizes)+len(r.Codecs)+len(r.Fetches)+len(r.Loads) > 0
}

func appendNew[T comparable](have, more []T) []T {
	seen := make(map[T]bool, len(have))
	for _, item := range have {
		seen[item] = true
	}
	for _, item := range more {
		if !seen[item] {
			seen[item] = true
			have = append(have, item)
		}
	}
	return have
}

// Workload describes what was measured.
type Workload struct {
	Name      string `json:"name"`
	Message   string `json:"message"`
	Records   int    `json:"records"`
	Synthetic bool   `json:"synthetic"`
	// Inferred is true when the schema came from the data.
	Inferred bool `json:"inferred"`
	// Payloads come in the order asked for. The first is the headline payload.
	Payloads []Payload `json:"payloads"`
	Proto    string    `json:"proto"`
	FBS      string    `json:"fbs"`
	// MostFields is how many fields a payload's sizes list, where that isn't the usual number.
	MostFields int `json:"most_fields,omitempty"`
	// Suggestions are types, such as enums, that an inferred schema could use but doesn't assume.
	Suggestions []string `json:"suggestions"`
}

// Payload describes one message that the rows refer to by name.
type Payload struct {
	Name    string `json:"name"`
	Records int    `json:"records"`
	// Message is its type, unless it is a bare list. Direction is Reply or Request.
	Message   string `json:"message,omitempty"`
	Direction string `json:"direction,omitempty"`
	// Items counts what ItemsField holds, where that list is longer than Records.
	Items      int    `json:"items,omitempty"`
	ItemsField string `json:"items_field,omitempty"`
	// Peek is the path of the field that the peek and roundtrip operations read.
	Peek string `json:"peek"`
}

// Environment says where the figures come from and how to repeat them.
type Environment struct {
	Whichwire    string `json:"whichwire"`
	Time         string `json:"time"` // RFC 3339
	OS           string `json:"os"`
	Arch         string `json:"arch"`
	CPU          string `json:"cpu"`
	Cores        int    `json:"cores"`
	GoExperiment string `json:"go_experiment"`
	// Toolchains maps a language to its version, and Libraries maps "language/library" to its version.
	Toolchains map[string]string `json:"toolchains"`
	Libraries  map[string]string `json:"libraries"`
	Command    string            `json:"command"`
	Effort     string            `json:"effort"` // quick, default or thorough
	Seed       uint64            `json:"seed"`
}

// Runtime is a language that took part.
type Runtime struct {
	Language string `json:"language"`
	Version  string `json:"version"`
	// Standard is the language's standard JSON library, the default baseline.
	Standard string `json:"standard"`
	// Source is the folder that holds the generated program, with the home folder written as ~.
	Source string `json:"source"`
}

// Skipped is work that wasn't run: a toolchain is missing, or the data passes a declared limit.
type Skipped struct {
	What   string `json:"what"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
}

// Failed is work that didn't build, crashed, timed out or gave wrong values.
type Failed struct {
	What   string `json:"what"`
	Reason string `json:"reason"`
}

// ServerUnsettled is the code of a warning that a server was still speeding up when it was measured.
const ServerUnsettled = "unsettled-server"

// Warning qualifies the figures. Its code is lower case with hyphens, such as "unsettled".
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Machine describes the hardware and system in one line. It is empty where none was recorded.
func (e Environment) Machine() string {
	if e.OS == "" && e.CPU == "" {
		return ""
	}
	return strings.TrimPrefix(fmt.Sprintf("%s, %d cores, %s/%s", e.CPU, e.Cores, e.OS, e.Arch), ", ")
}
