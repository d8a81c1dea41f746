package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"whichwire/internal/runner"
	"whichwire/internal/stage"
)

// request and reply are the lines of `runner fetch`; see docs/runner-protocol.md.
type request struct {
	URL           string            `json:"url"`
	Headers       map[string]string `json:"headers"`
	NewConnection bool              `json:"new_connection"`
	RootCA        string            `json:"root_ca,omitempty"`
	ConnectTo     string            `json:"connect_to,omitempty"`
	Upload        string            `json:"upload,omitempty"`
	Level         int               `json:"level,omitempty"`
	GRPC          string            `json:"grpc,omitempty"`
	Body          []byte            `json:"body,omitempty"`
	CPUSlowdown   float64           `json:"cpu_slowdown,omitempty"`
}

type reply struct {
	Status       int     `json:"status"`
	Bytes        int     `json:"bytes"`
	RequestNS    float64 `json:"request_ns"`
	ConnectNS    float64 `json:"connect_ns"`
	TLSNS        float64 `json:"tls_ns"`
	EncodeNS     float64 `json:"encode_ns"`
	CompressNS   float64 `json:"compress_ns"`
	DecompressNS float64 `json:"decompress_ns"`
	DecodeNS     float64 `json:"decode_ns"`
	ServerTiming string  `json:"server_timing"`
	Error        string  `json:"error"`
	Unsupported  bool    `json:"unsupported"`
}

// patience is how long a client gets to start, or to answer beyond the time that its link needs.
const patience = time.Minute

var errUnsupported = errors.New("the client can't undo this compression")

// A client sends one request at a time, and keeps its connection for the next.
type client interface {
	get(r request, timeout time.Duration) (reply, error)
	Close()
}

// runnerClient is a language's own HTTP client and decoder, in a process of its own.
type runnerClient struct{ *runner.Session }

func (s *Session) startRunner(r *route, library stage.Library) (client, error) {
	session, err := library.Runner.Program.Start(s.ctx, "fetch", library.Name, s.exchangeOf(r).Message().Ident.Pascal)
	if err != nil {
		return nil, err
	}
	if _, err := session.Ready(patience); err != nil {
		session.Close()
		return nil, err
	}
	return runnerClient{session}, nil
}

func (c runnerClient) get(r request, timeout time.Duration) (reply, error) {
	var answer reply
	err := c.Ask(r, &answer, timeout)
	return answer, err
}

// take fetches once, and turns every kind of bad reply into an error.
func take(c client, r request, timeout time.Duration) (sample, error) {
	answer, err := c.get(r, timeout)
	revalidates := r.Headers["If-None-Match"] != ""
	switch {
	case err != nil:
		return sample{}, err
	case answer.Unsupported:
		return sample{}, errUnsupported
	case answer.Error != "":
		return sample{}, errors.New(answer.Error)
	case revalidates && answer.Status == http.StatusNotModified:
	case revalidates || answer.Status != http.StatusOK && answer.Status != http.StatusNoContent:
		return sample{}, fmt.Errorf("the server answered with status %d", answer.Status)
	}
	return newSample(answer), nil
}
