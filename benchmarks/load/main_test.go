// Package load_test checks the load generator against a known truth, and its cost against other tools'.
package load_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"whichwire/internal/network/loadgen"
)

// roleVariable makes this binary a server or a generator, so that each has a process and a CPU time of its own.
const roleVariable = "WHICHWIRE_BENCHMARK_ROLE"

const (
	users      = 16
	runLength  = 1500 * time.Millisecond
	grpcMethod = "bench.Bench/Get"
)

func TestMain(m *testing.M) {
	var err error
	switch os.Getenv(roleVariable) {
	case "server":
		err = serve(os.Args[1])
	case "generator":
		err = generate(os.Args[1], os.Args[2])
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func inRole(ctx context.Context, role string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func caseFor(transport, address, path string, shape loadgen.Shape) loadgen.Case {
	return loadgen.Case{
		Endpoint: loadgen.Endpoint{Origin: "http://" + address, Transport: transport},
		Steps:    []loadgen.Step{{Requests: []loadgen.Request{{Method: http.MethodGet, Path: path}}}},
		Shape:    shape,
	}
}

func generate(transport, address string) error {
	c := caseFor(transport, address, "/"+grpcMethod, loadgen.Shape{Users: users})
	if transport != loadgen.GRPC {
		c.Steps[0].Requests[0].Expect.MediaType = "application/octet-stream"
	}
	generator, err := loadgen.New(context.Background(), c)
	if err != nil {
		return err
	}
	if err := generator.Run(runLength); err != nil {
		return err
	}
	if row := generator.Figures(); row.Failed > 0 {
		return fmt.Errorf("requests failed: %v", row.Failures)
	}
	return nil
}

// serve answers with replies of the given size. It prints its addresses, and then obeys lines on stdin:
// "count" prints the requests so far, and "stall" holds every request for a second, starting in two.
func serve(size string) error {
	n, err := strconv.Atoi(size)
	if err != nil {
		return err
	}
	body := bytes.Repeat([]byte("x"), n)
	var served atomic.Int64
	var stall atomic.Pointer[time.Time]
	web, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	rpc, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	var resumed atomic.Pointer[chan struct{}]
	go func() {
		_ = http.Serve(web, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if from := stall.Load(); from != nil && time.Now().After(*from) {
				<-*resumed.Load()
			}
			served.Add(1)
			w.Header()["Content-Type"], w.Header()["Content-Length"] = []string{"application/octet-stream"}, []string{size}
			_, _ = w.Write(body)
		}))
	}()
	go func() {
		_ = grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
			if err := stream.RecvMsg(new(emptypb.Empty)); err != nil {
				return err
			}
			served.Add(1)
			return stream.SendMsg(wrapperspb.Bytes(body))
		})).Serve(rpc)
	}()
	fmt.Println(web.Addr(), rpc.Addr())
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if lines.Text() == "stall" {
			from, gate := time.Now().Add(2*time.Second), make(chan struct{})
			resumed.Store(&gate)
			stall.Store(&from)
			time.AfterFunc(time.Until(from)+time.Second, func() { close(gate) })
		}
		fmt.Println(served.Load())
	}
	return nil
}

// server is the process that runs serve.
type server struct {
	http, grpc string
	in         io.Writer
	out        *bufio.Reader
}

func startServer(b *testing.B, replySize int) *server {
	cmd := inRole(context.Background(), "server", strconv.Itoa(replySize))
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = in.Close()
		_ = cmd.Wait()
	})
	s := &server{in: in, out: bufio.NewReader(out)}
	if _, err := fmt.Fscanln(s.out, &s.http, &s.grpc); err != nil {
		b.Fatal(err)
	}
	return s
}

// tell gives an order, and returns the number of requests served so far.
func (s *server) tell(b *testing.B, order string) (served int) {
	fmt.Fprintln(s.in, order)
	if _, err := fmt.Fscanln(s.out, &served); err != nil {
		b.Fatal(err)
	}
	return served
}
