package server_test

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stack"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
)

func eachProxy(t *testing.T, test func(*testing.T, *stack.Hop)) {
	t.Parallel()
	for _, hop := range stack.Hops {
		if hop.Role == stack.Proxy {
			t.Run(hop.Name, func(t *testing.T) {
				t.Parallel()
				testenv.Tool(t, hop.Name)
				test(t, hop)
			})
		}
	}
}

func TestAProxyCompressesEveryFormatWithEachOfItsCompressors(t *testing.T) {
	eachProxy(t, func(t *testing.T, hop *stack.Hop) {
		options := server.Options{Proxy: hop.Name, TLS: true, Codings: []results.Coding{results.Uncompressed}}
		for _, c := range hop.Compressors {
			options.Codings = append(options.Codings, results.Coding{Compression: c.Compression, Level: c.Levels[0], Compressor: c.Library})
		}
		s := servertest.Start(t, servertest.Load(t, "tasks"), options)
		// One record is under every proxy's default least size.
		path := s.Workload.Service.Routes.List + "?" + s.Workload.Service.Paging.Limit + "=1"
		for _, f := range format.All {
			plain := s.Get(t, path, "Accept", f.MediaType)
			for _, c := range hop.Compressors {
				reply := s.Get(t, path, "Accept", f.MediaType, "Accept-Encoding", c.Compression)
				decoder, _ := compress.Named(c.Compression)
				body, err := decoder.Decompress(nil, reply.Bytes, 0)
				if err != nil || reply.TLS == nil || reply.StatusCode != http.StatusOK || !bytes.Equal(body, plain.Bytes) {
					t.Errorf("%s in %s: status %d, %v: %v", f.Name, c.Compression, reply.StatusCode, reply.Header, err)
				}
			}
		}
	})
}

func TestAProxyWithNoCodingForwardsCountsAndEndsWithTheService(t *testing.T) {
	eachProxy(t, func(t *testing.T, hop *stack.Hop) {
		s := servertest.Start(t, servertest.Load(t, "tasks"), server.Options{Proxy: hop.Name})
		reply := s.Get(t, s.Workload.Service.Routes.List+"?"+s.Workload.Service.Paging.Limit+"=20", "Accept-Encoding", "gzip, br, zstd")
		if reply.StatusCode != http.StatusOK || reply.Header.Get("Content-Encoding") != "" {
			t.Errorf("status %d, %v", reply.StatusCode, reply.Header)
		}
		if found := stack.Recognise(stack.Proxy, reply.Header); found != hop && hop.Marks != nil {
			t.Errorf("%v is recognised as %v", reply.Header, found)
		}
		both, err := s.Usage()
		alone, _ := server.UsageOf(s.PID)
		if err != nil || both.CPU <= alone.CPU {
			t.Errorf("the service took %v, and %v with its proxy: %v", alone.CPU, both.CPU, err)
		}
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
		address, _ := url.Parse(s.URL)
		if listener, err := net.Listen("tcp", address.Host); err != nil {
			t.Errorf("the proxy still holds its port: %v", err)
		} else {
			_ = listener.Close()
		}
	})
}

func TestAProxyLeavesNoFiles(t *testing.T) {
	testenv.Tool(t, "nginx")
	w, temporary := servertest.Load(t, "tasks"), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	err := servertest.Start(t, w, server.Options{Proxy: "nginx", TLS: true}).Stop()
	if left, _ := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left %v: %v", left, err)
	}
}

func TestAProxyRefusesWhatItCannotSend(t *testing.T) {
	t.Parallel()
	for name, coding := range map[string]results.Coding{"nginx": {Compression: "zstd"}, "traefik": {Compression: "gzip", Level: 9}} {
		testenv.Tool(t, name)
		_, err := server.Start(t.Context(), servertest.Load(t, "tasks"), server.Options{Proxy: name, Codings: []results.Coding{coding}})
		var unavailable *runner.Unavailable
		if !errors.As(err, &unavailable) || !strings.Contains(err.Error(), "can't send "+coding.String()) {
			t.Errorf("%s with %s: %v", name, coding, err)
		}
	}
}
