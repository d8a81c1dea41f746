package loadgen

import (
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	_ "google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/rawgrpc"
)

func TestGRPCSendsRawMessagesWithTheirSubtypeAndMetadata(t *testing.T) {
	server := grpc.NewServer(grpc.ForceServerCodecV2(rawgrpc.Codec("test")), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		var request rawgrpc.Message
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		if method, _ := grpc.Method(stream.Context()); method != "/a.B/Echo" {
			return status.Error(codes.NotFound, "no")
		}
		md, _ := metadata.FromIncomingContext(stream.Context())
		echo := strings.Join([]string{md["content-type"][0], md["x-key"][0], string(request.Body)}, " ")
		return stream.SendMsg(&rawgrpc.Message{Body: []byte(echo)})
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	e := Endpoint{Origin: "http://" + listener.Addr().String(), Transport: GRPC}
	echo := Request{Path: "/a.B/Echo", Header: http.Header{"Content-Type": {"application/grpc+cbor"}, "X-Key": {"k"}}, Body: []byte("hi")}
	if reply, err := Probe(t.Context(), e, echo, time.Minute); err != nil || string(reply.Body) != "application/grpc+cbor k hi" {
		t.Fatalf("got %q, %v", reply.Body, err)
	}
	gzip, _ := compress.Named("gzip")
	zipped, _ := gzip.Compress(nil, echo.Body)
	for name, body := range map[string][]byte{"Accept-Encoding": echo.Body, "Content-Encoding": zipped} {
		compressed := Request{Path: echo.Path, Header: echo.Header.Clone(), Body: body, Expect: Expect{Encoding: "gzip"}}
		compressed.Header.Set(name, "gzip")
		reply, err := Probe(t.Context(), e, compressed, time.Minute)
		if text, _ := gzip.Decompress(nil, reply.Body, 0); err != nil || reply.Encoding != "gzip" || string(text) != "application/grpc+cbor k hi" {
			t.Errorf("with %s: %+v, %v", name, reply, err)
		}
	}
	wrongLength := echo
	wrongLength.Expect.Length = 1
	row := measure(t, e, Shape{Users: 150, Rounds: 2}, echo, wrongLength, Request{Path: "/a.B/Other"})
	if diff := cmp.Diff(map[string]int{causeLength: 100, "grpc NotFound": 100}, row.Failures); diff != "" || row.Requests != 300 {
		t.Errorf("%d requests: %s", row.Requests, diff)
	}
}
