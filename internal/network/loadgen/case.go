// Package loadgen sends paced requests over HTTP/1.1, HTTP/2 or gRPC, checks the replies, and keeps
// latency figures in constant memory. It knows no format and no workload.
package loadgen

import (
	"crypto/x509"
	"net/http"
	"time"
)

// The transports.
const (
	HTTP1 = "http1"
	HTTP2 = "http2"
	GRPC  = "grpc"
)

// DefaultTimeout applies to a Shape with no Timeout.
const DefaultTimeout = 30 * time.Second

// Case describes one load test in terms that any engine can run.
type Case struct {
	Endpoint
	// Steps are requested in turn by each user. One pass through them is a round.
	Steps []Step
	Shape
}

// Endpoint is the server, and the way to reach it.
type Endpoint struct {
	// Origin is the scheme, host and port, as in "https://example.com:8443".
	Origin    string
	Transport string
	// Roots verifies the server's certificate. Nil means the system's.
	Roots *x509.CertPool
	// RootCA is Roots as PEM, for an engine in another process.
	RootCA string
}

// Step is one request of a round. Each visit sends the next of Requests, so that bodies rotate.
type Step struct {
	Name string
	// Weight, where any step has one, is this step's share of the requests. Steps are then drawn in
	// proportion across all users, always in the same order, and not in turn.
	Weight   float64
	Requests []Request
}

// Request is one call, and what its reply must be.
type Request struct {
	// Method is the HTTP method. gRPC ignores it.
	Method string
	// Path is the escaped path and query, or gRPC's "/package.Service/Method".
	Path string
	// Header is gRPC's metadata too. There a Content-Type of "application/grpc+NAME" names the codec,
	// and an Accept-Encoding of gzip asks for a compressed reply. With a Content-Encoding, Body is
	// compressed already.
	Header http.Header
	Body   []byte
	Expect Expect
}

// Expect holds the checks on a reply, beyond the two that always apply: a 2xx or OK status, and a
// body as long as its framing declares. A zero field checks nothing.
type Expect struct {
	// MediaType is the Content-Type without its parameters.
	MediaType string
	// Encoding is the Content-Encoding.
	Encoding string
	// Length is the body's size on the wire.
	Length int
	// NotModified asks for a 304, in place of a success.
	NotModified bool
}

// Shape says how hard and how long to push.
type Shape struct {
	// Users selects the closed model: each waits for its reply, then for Pause.
	Users int
	Pause time.Duration
	// Rounds ends the closed model once every user has made that many.
	Rounds int

	// Rate selects the open model, in requests per second. It moves steadily to RampTo, where that is set.
	Rate, RampTo float64

	// Duration is how long new requests start. It may be 0 where Rounds is set.
	Duration time.Duration
	Timeout  time.Duration
	// Connections caps the connections. 0 opens as many as the load needs.
	Connections int

	// MaxP99 and MaxFailedPercent stop a run once it can no longer keep them.
	MaxP99           time.Duration
	MaxFailedPercent *float64
}

// Open reports whether requests follow a schedule, whatever the server does.
func (s Shape) Open() bool { return s.Rate > 0 || s.RampTo > 0 }
