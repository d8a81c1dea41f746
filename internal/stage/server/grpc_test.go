package server_test

import (
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/workload"
)

// rawCodec sends bytes as they are, under a content subtype.
type rawCodec string

func (c rawCodec) Name() string                { return string(c) }
func (rawCodec) Marshal(v any) ([]byte, error) { return v.([]byte), nil }
func (rawCodec) Unmarshal(data []byte, v any) error {
	*v.(*[]byte) = data
	return nil
}

type grpcClient struct {
	*grpc.ClientConn
	workload *workload.Workload
}

func dial(t *testing.T, s *servertest.Service) grpcClient {
	t.Helper()
	conn, err := grpc.NewClient(s.GRPCAddress, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return grpcClient{conn, s.Workload}
}

func (c grpcClient) call(t *testing.T, operation string, payload workload.Payload) server.Call {
	t.Helper()
	call, err := server.GRPCCall(c.workload, operation, payload)
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func (c grpcClient) send(t *testing.T, f format.Format, operation string, request []byte) (reply []byte, err error) {
	t.Helper()
	method := c.call(t, operation, workload.Payload{Records: 1}).Method
	err = c.Invoke(t.Context(), method, request, &reply, grpc.ForceCodec(rawCodec(server.GRPCSubtype(f.Name))))
	return reply, err
}

func (c grpcClient) expectPayload(t *testing.T, f format.Format, payload workload.Payload) {
	t.Helper()
	call := c.call(t, payload.Operation, payload)
	data, err := c.send(t, f, payload.Operation, encode(t, f, call.Request, call.Requests[0]))
	var reply schema.Value
	if err == nil {
		reply, err = f.Decode(call.Reply, data)
	}
	if err == nil {
		err = schema.Diff(payload.Message, payload.Values[0], call.Result.Get(reply))
	}
	if err != nil {
		t.Errorf("%s in %s: %v", call.Method, f.Name, err)
	}
}

func page(w *workload.Workload, n int) workload.Payload {
	return workload.Payload{Operation: "list", Message: w.Root, Records: n, Values: []schema.Value{w.Page(w.Records[:n])}}
}

func single(w *workload.Workload, key string, record schema.Value) workload.Payload {
	return workload.Payload{Operation: "get", Message: w.Record, Keys: []string{key}, Values: []schema.Value{record}}
}

func TestGRPCInEveryFormat(t *testing.T) {
	for _, input := range []string{"documents", shop} {
		s := startWithGRPC(t, input, server.Options{})
		w, client := s.Workload, dial(t, s)
		for _, f := range format.All {
			for _, payload := range []workload.Payload{page(w, 0), page(w, 2), single(w, w.Keys()[1], w.Records[1])} {
				client.expectPayload(t, f, payload)
			}
			for _, operation := range []string{"validate", "save"} {
				call := client.call(t, operation, workload.Payload{})
				data, err := client.send(t, f, operation, encode(t, f, call.Request, call.Requests[0]))
				if err != nil {
					t.Fatalf("%s in %s: %v", call.Method, f.Name, err)
				}
				reply, err := f.Decode(call.Reply, data)
				if err != nil {
					t.Fatal(err)
				}
				// Both a SaveResponse and an Item start with the key.
				if operation == "save" {
					client.expectPayload(t, f, single(w, reply.Get(call.Reply.Fields[0]).Text(), w.Records[0]))
				}
			}
		}
	}
}

func TestGRPCCodesMatchTheProblems(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{MaxBodyBytes: 10_000})
	client := dial(t, s)
	flat, _ := format.Named(format.FlatBuffers)
	saveRequest := client.call(t, "save", workload.Payload{}).Request
	for _, c := range []struct {
		f                  format.Format
		operation, request string
		code               codes.Code
		detail             string
	}{
		{jsonFormat, "save", "{", codes.InvalidArgument, "json"},
		{jsonFormat, "save", "{}", codes.InvalidArgument, "document is required"},
		{flat, "validate", string(encode(t, flat, saveRequest, parse(t, saveRequest, `{"document": {}}`))), codes.InvalidArgument, "department.code is required"},
		{flat, "validate", "12345678", codes.InvalidArgument, "outside the buffer"},
		{jsonFormat, "list", `{"offset": -1}`, codes.InvalidArgument, "0 or more"},
		{jsonFormat, "get", `{"id": "none"}`, codes.NotFound, "none"},
		{jsonFormat, "save", strings.Repeat(" ", 10_001), codes.ResourceExhausted, "10000"},
		{format.Format{Name: "xml"}, "list", "", codes.Unimplemented, "application/grpc+flatbuffers"},
	} {
		_, err := client.send(t, c.f, c.operation, []byte(c.request))
		if status.Code(err) != c.code || !strings.Contains(err.Error(), c.detail) {
			t.Errorf("%s of %.40q: got %v, want %s with %q", c.operation, c.request, err, c.code, c.detail)
		}
	}
}
