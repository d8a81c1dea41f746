package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang/golang"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/workload"
)

var protobufFormat, _ = format.Named(format.Protobuf)

func startPayloads(t *testing.T, options server.Options) *servertest.Service {
	options.GRPCListen = ":0"
	return servertest.Start(t, servertest.WithPayloads(servertest.Load(t, "beers")), options)
}

// probe makes a payload's nth gRPC call as a load test would.
func probe(t *testing.T, s *servertest.Service, p workload.Payload, n int, f format.Format, coding string) loadgen.Reply {
	t.Helper()
	call, err := server.GRPCCall(s.Workload, p.Operation, p)
	if err != nil {
		t.Fatal(err)
	}
	bodies, err := call.Bodies(f)
	if err != nil {
		t.Fatal(err)
	}
	header := http.Header{"Content-Type": {"application/grpc+" + server.GRPCSubtype(f.Name)}, "Accept-Encoding": {coding}}
	if call.Metadata != nil {
		for name, value := range call.Metadata[n] {
			header.Set(name, value)
		}
	}
	endpoint := loadgen.Endpoint{Origin: "http://" + s.GRPCAddress, Transport: loadgen.GRPC}
	reply, err := loadgen.Probe(t.Context(), endpoint, loadgen.Request{Path: call.Method, Header: header, Body: bodies[n]}, time.Minute)
	if err != nil {
		t.Fatalf("%s in %s: %v: %s", call.Method, f.Name, err, reply.Body)
	}
	return reply
}

func TestGRPCCarriesServedPayloads(t *testing.T) {
	for _, options := range []server.Options{{}, {Objects: results.Generated, Libraries: []string{"flatbuffers-view"}}, {Floor: true}} {
		s := startPayloads(t, options)
		for _, p := range s.Workload.Served {
			for _, f := range s.Formats() {
				for n, want := range p.Values {
					reply := probe(t, s, p, n, f, "identity")
					if p.Direction == results.Request {
						continue
					}
					got, err := f.Decode(p.Message, reply.Body)
					if err == nil {
						err = schema.Diff(p.Message, want, got)
					}
					if err != nil {
						t.Errorf("%s in %s: %v", p.Paths[n], f.Name, err)
					}
				}
			}
		}
	}
}

func TestGRPCCompressesAsHTTPDoes(t *testing.T) {
	for _, coding := range []results.Coding{{Compression: "gzip"}, {Compression: "gzip", Level: 1}, {Compression: "gzip", Level: 1, Compressor: compress.Klauspost}} {
		s := startPayloads(t, server.Options{Codings: []results.Coding{coding}})
		for _, p := range []workload.Payload{s.Workload.Served[0], s.Workload.Payloads[0]} {
			want := s.Get(t, p.Paths[0], "Accept", protobufFormat.MediaType, "Accept-Encoding", "gzip").Bytes
			if got := probe(t, s, p, 0, protobufFormat, "gzip"); got.Encoding != "gzip" || string(got.Body) != string(want) {
				t.Errorf("%s with %s: %d bytes of %q, and %d over HTTP", p.Name, coding, len(got.Body), got.Encoding, len(want))
			}
		}
	}
}

// Allocations tell, with no clock, whether each reply builds a message for each record.
func TestPlainObjectsAreBuiltForEachReply(t *testing.T) {
	const requests, records = 200, 100
	// With no option, the workload file decides, and beers says generated.
	for objects, builds := range map[string]bool{results.Plain: true, "": false} {
		s := startPayloads(t, server.Options{Objects: objects})
		for _, path := range []string{s.Workload.Served[0].Paths[0], fmt.Sprint("/beers?limit=", records)} {
			s.Get(t, path, "Accept", protobufFormat.MediaType)
			before := metric(t, s, "go_memstats_mallocs_total")
			for range requests {
				s.Get(t, path, "Accept", protobufFormat.MediaType)
			}
			if each := (metric(t, s, "go_memstats_mallocs_total") - before) / requests; (each > records) != builds {
				t.Errorf("with objects %q, %s makes %.0f allocations", objects, path, each)
			}
		}
	}
}

func TestGoClientCallsOverGRPC(t *testing.T) {
	s := startPayloads(t, server.Options{TLS: true})
	w := s.Workload
	program, err := golang.Language.Build(t.Context(), runner.Request{Workload: w})
	if err != nil {
		t.Fatal(err)
	}
	session, err := program.Start(t.Context(), "fetch", "protobuf-go", w.Root.Ident.Pascal)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if _, err := session.Ready(time.Minute); err != nil {
		t.Fatal(err)
	}
	type answer map[string]json.RawMessage
	ask := func(p workload.Payload, header, coding string, fresh bool) (got answer, size int) {
		call, _ := server.GRPCCall(w, p.Operation, p)
		bodies, _ := call.Bodies(protobufFormat)
		request := map[string]any{
			"url": s.URL, "connect_to": s.GRPCAddress, "root_ca": s.Certificate, "grpc": call.Method,
			"headers": map[string]string{header: coding}, "new_connection": fresh, "body": bodies[0],
		}
		if p.Direction == results.Request {
			request["upload"] = filepath.Join(t.TempDir(), "upload")
			_ = os.WriteFile(request["upload"].(string), bodies[0], 0o600)
		}
		if err := session.Ask(request, &got, time.Minute); err != nil {
			t.Fatal(err)
		}
		return got, len(encode(t, protobufFormat, p.Message, p.Values[0]))
	}
	for _, step := range []struct {
		payload        workload.Payload
		header, coding string
		fresh          bool
		spent, timing  string
	}{
		{w.Served[0], "Accept-Encoding", "identity", true, "connect_ns tls_ns request_ns decode_ns", "encode"},
		{w.Served[0], "Accept-Encoding", "gzip", false, "request_ns decompress_ns decode_ns", "encode"},
		{w.Payloads[0], "Accept-Encoding", "gzip", true, "compress_ns connect_ns tls_ns request_ns decompress_ns decode_ns", "encode"},
		{w.Served[1], "Content-Encoding", "identity", false, "encode_ns request_ns", "decode"},
		{w.Served[1], "Content-Encoding", "gzip", false, "encode_ns compress_ns request_ns", "decode"},
	} {
		got, size := ask(step.payload, step.header, step.coding, step.fresh)
		var spent []string
		for name := range strings.FieldsSeq("encode_ns compress_ns connect_ns tls_ns request_ns decompress_ns decode_ns") {
			if string(got[name]) != "0" {
				spent = append(spent, name)
			}
		}
		if string(got["status"]) != "200" || got["error"] != nil || strings.Join(spent, " ") != step.spent ||
			(string(got["bytes"]) == fmt.Sprint(size)) != (step.coding == "identity") || !strings.HasPrefix(string(got["server_timing"]), `"`+step.timing+";dur=") {
			t.Errorf("%s with %s %s, of %d bytes: %s", step.payload.Name, step.header, step.coding, size, got)
		}
	}
	if got, _ := ask(w.Served[0], "Accept-Encoding", "br", false); string(got["unsupported"]) != "true" {
		t.Errorf("br: %s", got)
	}
}
