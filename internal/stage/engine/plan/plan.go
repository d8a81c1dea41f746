// Package plan is a load test as data, in the form that the scripts under engines/ read.
package plan

import (
	"cmp"
	"strings"
	"time"

	"whichwire/internal/network/loadgen"
)

// Plan is an exported project's plan.json.
type Plan struct {
	Target string `json:"target"`
	Cases  []Case `json:"cases"`
}

// Case is a loadgen.Case over HTTP/1.1.
type Case struct {
	// Name, like a step's, holds only what Slug leaves.
	Name     string `json:"name"`
	Scenario string `json:"scenario"`
	Format   string `json:"format"`

	Users            int     `json:"users"`
	Rounds           int     `json:"rounds"`
	PauseS           float64 `json:"pause_s"`
	Rate             float64 `json:"rate"`
	RampTo           float64 `json:"ramp_to"`
	DurationS        float64 `json:"duration_s"`
	TimeoutS         float64 `json:"timeout_s"`
	Connections      int     `json:"connections"`
	MaxP99MS         float64 `json:"max_p99_ms"`
	MaxFailedPercent float64 `json:"max_failed_percent"`

	Steps []Step `json:"steps"`
}

// Step holds what a loadgen.Step's requests have in common.
type Step struct {
	Name    string            `json:"name"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	// Weight is that of loadgen.Step.
	Weight float64 `json:"weight,omitempty"`
	// MediaType, Encoding and Length are those of loadgen.Expect.
	MediaType string `json:"media_type"`
	Encoding  string `json:"encoding,omitempty"`
	Length    int    `json:"length,omitempty"`
	// An exported project keeps Requests in RequestsFile.
	Requests     []Request `json:"requests,omitempty"`
	RequestsFile string    `json:"requests_file,omitempty"`
}

// Request is what differs between a step's requests.
type Request struct {
	Path string `json:"path"`
	Body []byte `json:"body,omitempty"`
}

// NewCase leaves Name, Scenario and Format to the caller.
func NewCase(shape loadgen.Shape, steps []loadgen.Step) Case {
	c := Case{
		Users: shape.Users, Rounds: shape.Rounds, PauseS: shape.Pause.Seconds(), Rate: shape.Rate, RampTo: shape.RampTo,
		DurationS: shape.Duration.Seconds(), TimeoutS: cmp.Or(shape.Timeout, loadgen.DefaultTimeout).Seconds(),
		Connections: shape.Connections, MaxP99MS: float64(shape.MaxP99) / float64(time.Millisecond),
	}
	if shape.MaxFailedPercent != nil {
		c.MaxFailedPercent = *shape.MaxFailedPercent
	}
	names := Names{}
	for _, from := range steps {
		first := from.Requests[0]
		step := Step{
			Name: names.Take(Slug(from.Name)), Weight: from.Weight, Method: first.Method, Headers: map[string]string{},
			MediaType: first.Expect.MediaType, Encoding: first.Expect.Encoding, Length: first.Expect.Length,
		}
		for name, values := range first.Header {
			step.Headers[name] = strings.Join(values, ", ")
		}
		for _, request := range from.Requests {
			step.Requests = append(step.Requests, Request{request.Path, request.Body})
		}
		c.Steps = append(c.Steps, step)
	}
	return c
}
