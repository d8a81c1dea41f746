// Package exchange is what fetch and load share: the requests that carry a payload in a set-up, the check
// of their replies, and the servers that answer them.
package exchange

import (
	"fmt"
	"net/http"
	"sync"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/stage/server"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// MaxRotation bounds the requests that a step rotates through, and so the generator's memory. It is a
// count and not a size, so that every format sends the same records.
const MaxRotation = 10_000

// Exchange is one operation on one payload, in one set-up.
type Exchange struct {
	Workload  *workload.Workload
	Payload   workload.Payload
	Operation string
	Setup     results.Setup
	// Passed, where set, holds the replies that Check found right, so that none is decoded twice.
	Passed *sync.Map
}

// Reads reports whether the payload is in the reply, and not in the request.
func (e Exchange) Reads() bool { return e.Operation == contract.List || e.Operation == contract.Get }

// Header asks for the set-up's format and compression, or says that the body is in them.
func (e Exchange) Header() http.Header {
	f, _ := format.Named(e.Setup.Format)
	header := http.Header{"Accept": {f.MediaType}}
	if !e.Reads() {
		header.Set("Content-Type", f.MediaType)
	}
	if e.Setup.Transport == results.GRPC {
		header = http.Header{"Content-Type": {"application/grpc+" + server.GRPCSubtype(f.Name)}}
	}
	switch compressed := e.Setup.Compression != compress.None; {
	case e.Reads() && (compressed || e.Setup.Transport != results.GRPC):
		header.Set("Accept-Encoding", target.ContentCoding(e.Setup.Compression))
	case !e.Reads() && compressed:
		header.Set("Content-Encoding", e.Setup.Compression)
	}
	return header
}

// Message is the type that carries the payload. A gRPC method of the user's may wrap it in one of its own.
func (e Exchange) Message() *schema.Message {
	if e.Setup.Transport == results.GRPC && e.Reads() {
		if call, err := server.GRPCCall(e.Workload, e.Operation, e.Payload); err == nil {
			return call.Reply
		}
	}
	return e.Payload.Message
}

// Requests returns a request for each of the payload's first values, with bodies from the reference
// encoders. Their paths are the workload's own routes.
func (e Exchange) Requests(most int) ([]loadgen.Request, error) {
	at := e.httpRequest
	if e.Setup.Transport == results.GRPC {
		call, err := server.GRPCCall(e.Workload, e.Operation, e.Payload)
		if err != nil {
			return nil, err
		}
		at = func(place int, compressor compress.Compressor) (loadgen.Request, error) {
			return e.grpcRequest(call, place, compressor)
		}
	}
	requests, compressor := make([]loadgen.Request, min(most, len(e.Payload.Values))), stage.Compressor(e.Setup.Coding)
	for place := range requests {
		var err error
		if requests[place], err = at(place, compressor); err != nil {
			return nil, fmt.Errorf("encoding request %d: %s", place+1, stage.WithoutValues(err))
		}
	}
	return requests, nil
}

// Call returns the gRPC request for one of the payload's values, with its body uncompressed.
func (e Exchange) Call(place int) (loadgen.Request, error) {
	call, err := server.GRPCCall(e.Workload, e.Operation, e.Payload)
	if err != nil {
		return loadgen.Request{}, err
	}
	return e.grpcRequest(call, place, compress.All[0])
}

func (e Exchange) httpRequest(place int, compressor compress.Compressor) (request loadgen.Request, err error) {
	request = loadgen.Request{Method: http.MethodPost, Path: e.Payload.Paths[place], Header: e.Header()}
	switch e.Operation {
	case contract.Save:
		request.Path = e.Workload.Service.Routes.Save
	case contract.Validate:
		request.Path = e.Workload.Service.Routes.Validate
	case contract.List, contract.Get:
		request.Method, request.Expect.MediaType = http.MethodGet, request.Header.Get("Accept")
		return request, nil
	}
	request.Body, err = e.body(e.Payload.Message, e.Payload.Values[place], compressor)
	return request, err
}

func (e Exchange) grpcRequest(call server.Call, place int, compressor compress.Compressor) (request loadgen.Request, err error) {
	request = loadgen.Request{Path: call.Method, Header: e.Header()}
	if call.Metadata != nil {
		for name, value := range call.Metadata[place] {
			request.Header.Set(name, value)
		}
	}
	if call.Request != nil {
		request.Body, err = e.body(call.Request, call.Requests[place], compressor)
	}
	return request, err
}

// body compresses only what carries the payload.
func (e Exchange) body(m *schema.Message, value schema.Value, compressor compress.Compressor) ([]byte, error) {
	f, _ := format.Named(e.Setup.Format)
	body, err := f.Encode(m, value)
	if err != nil || e.Reads() {
		return body, err
	}
	return compressor.Compress(nil, body)
}
