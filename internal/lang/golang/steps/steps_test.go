package steps

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/rawgrpc"
)

func requestWith(header, value string, body []byte) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body))
	r.Header.Set(header, value)
	return r
}

func TestCompression(t *testing.T) {
	body := []byte(strings.Repeat("records ", 100))
	theLevel, theMinBytes = 1, len(body)
	for _, c := range []struct {
		coding string
		writer func() any
		reader func(io.Reader) (io.Reader, error)
	}{{"gzip", gzipWriter, gzipReader}, {"gzip", klauspostWriter, gzipReader}, {"zstd", zstdWriter, zstdReader}, {"br", brWriter, brReader}} {
		theCoding, newWriter, newReader = c.coding, c.writer, c.reader
		writers = sync.Pool{New: newWriter}
		for _, ask := range []struct {
			accepts, want string
			body          []byte
		}{{"deflate, " + c.coding, c.coding, body}, {c.coding, c.coding, body}, {c.coding, "", body[1:]}, {"identity", "", body}} {
			w := httptest.NewRecorder()
			send(w, requestWith("Accept-Encoding", ask.accepts, nil), ask.body)
			coding := w.Header().Get("Content-Encoding")
			if coding != ask.want || (w.Body.Len() < len(ask.body)) != (coding != "") {
				t.Errorf("%s, asked for %s: %d bytes of %q", c.coding, ask.accepts, w.Body.Len(), coding)
			}
			if got, err := receive(w, requestWith("Content-Encoding", coding, w.Body.Bytes())); err != nil || !bytes.Equal(got, ask.body) {
				t.Errorf("%s: received %q, %v", c.coding, got, err)
			}
		}
	}
}

func TestLibrariesBesideJSON(t *testing.T) {
	theMediaType = "application/x-new"
	for _, c := range []struct {
		encode func(*theStruct) ([]byte, error)
		decode func([]byte, *theStruct) error
		want   string
	}{
		{stdEncode, stdDecode, `{"name":"a"}`}, {goccyEncode, goccyDecode, `{"name":"a"}`}, {sonicEncode, sonicDecode, `{"name":"a"}`},
		{jsonv2Encode, jsonv2Decode, `{"name":"a"}`}, {cborEncode, cborDecode, "\xa1\x64name\x61a"}, {msgpackEncode, msgpackDecode, "\x81\xa4name\xa1a"},
		{protobufEncode, protobufDecode, "\n\x01a"}, {vtEncode, vtDecode, "\n\x01a"}, {protojsonEncode, protojsonDecode, `"a"`},
	} {
		encode, decode = c.encode, c.decode
		for accept, want := range map[string]string{theMediaType: c.want, "*/*": `{"name":"a"}`} {
			w := httptest.NewRecorder()
			body, err := encodeReply(w, requestWith("Accept", accept, nil), &theStruct{"a"})
			var back theStruct
			if err == nil {
				err = decodeBody(requestWith("Content-Type", w.Header().Get("Content-Type"), nil), body, &back)
			}
			if err != nil || string(body) != want || back.Name != "a" {
				t.Errorf("got %q and %v, want %q: %v", body, back, want, err)
			}
		}
	}
}

func TestGRPCAnswersWithGzip(t *testing.T) {
	theLevel = 1
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil || useGzip() != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		_ = serveGRPC(listener, func(s *grpc.Server) { healthpb.RegisterHealthServer(s, health.NewServer()) })
	}()
	conn, err := grpc.NewClient("passthrough:///"+listener.Addr().String(), append(rawgrpc.DialOptions(), grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	call, _ := rawgrpc.NewCall(http.Header{"Accept-Encoding": {"gzip"}}, "proto")
	var reply rawgrpc.Message
	if err := conn.Invoke(t.Context(), healthpb.Health_Check_FullMethodName, new(rawgrpc.Message), &reply, call.Options...); err != nil {
		t.Fatal(err)
	}
	gzip, _ := compress.Named("gzip")
	if want, _ := gzip.With(1, "").Compress(nil, []byte{8, 1}); !bytes.Equal(reply.Body, want) {
		t.Errorf("got %x, and level 1 gives %x", reply.Body, want)
	}
}
