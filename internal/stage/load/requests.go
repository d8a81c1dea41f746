package load

import (
	"fmt"
	"net/http"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/network/target"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// maxRotation bounds the requests that a step rotates through, and so the generator's memory. It is a
// count and not a size, so that every format sends the same records.
const maxRotation = 10_000

// Steps returns the setting's requests in one format and compression, with bodies from the reference
// encoders. Their paths are the workload's own routes.
func (s Setting) Steps(w *workload.Workload, f format.Format, compression string) ([]loadgen.Step, error) {
	var steps []loadgen.Step
	for _, payload := range s.Payloads {
		step := loadgen.Step{Name: payload.Name}
		var err error
		switch {
		case s.Transport == loadgen.GRPC:
			step.Requests, err = s.grpcRequests(w, payload, f)
		case s.writes():
			step.Requests, err = s.writeRequests(w, f, compression)
		default:
			step.Requests = readRequests(payload, f, compression)
		}
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func readRequests(payload workload.Payload, f format.Format, compression string) []loadgen.Request {
	header := http.Header{"Accept": {f.MediaType}, "Accept-Encoding": {target.ContentCoding(compression)}}
	var requests []loadgen.Request
	for _, path := range rotated(payload.Paths) {
		requests = append(requests, loadgen.Request{
			Method: http.MethodGet, Path: path, Header: header, Expect: loadgen.Expect{MediaType: f.MediaType}})
	}
	return requests
}

func (s Setting) writeRequests(w *workload.Workload, f format.Format, compression string) ([]loadgen.Request, error) {
	compressor, known := compress.Named(compression)
	if !known {
		return nil, fmt.Errorf("there is no compression %q", compression)
	}
	header := http.Header{"Accept": {f.MediaType}, "Content-Type": {f.MediaType}}
	if compression != compress.None {
		header.Set("Content-Encoding", compression)
	}
	path := w.Service.Routes.Validate
	if s.Operation == contract.Save {
		path = w.Service.Routes.Save
	}
	return withBodies(loadgen.Request{Method: http.MethodPost, Path: path, Header: header}, w.Records, func(v schema.Value) ([]byte, error) {
		body, err := f.Encode(w.Record, v)
		if err != nil {
			return nil, err
		}
		return compressor.Compress(nil, body)
	})
}

func (s Setting) grpcRequests(w *workload.Workload, payload workload.Payload, f format.Format) ([]loadgen.Request, error) {
	call, err := s.grpcCall(w, payload)
	if err != nil {
		return nil, err
	}
	header := http.Header{"Content-Type": {"application/grpc+" + server.GRPCSubtype(f.Name)}}
	return withBodies(loadgen.Request{Path: call.Method, Header: header}, call.Requests, func(v schema.Value) ([]byte, error) {
		return f.Encode(call.Request, v)
	})
}

func (s Setting) grpcCall(w *workload.Workload, payload workload.Payload) (server.Call, error) {
	if s.writes() {
		return server.GRPCCall(w, s.Operation, payload)
	}
	return server.GRPCCall(w, payload.Operation, payload)
}

func withBodies(request loadgen.Request, values []schema.Value, encode func(schema.Value) ([]byte, error)) ([]loadgen.Request, error) {
	var requests []loadgen.Request
	for i, value := range rotated(values) {
		var err error
		if request.Body, err = encode(value); err != nil {
			return nil, fmt.Errorf("encoding request %d: %w", i+1, err)
		}
		requests = append(requests, request)
	}
	return requests, nil
}

func rotated[T any](list []T) []T { return list[:min(len(list), maxRotation)] }
