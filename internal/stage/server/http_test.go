package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/testkit/servertest"
)

func TestGoServerPassesTheCommonSuite(t *testing.T) { servertest.Run(t, "go") }

func TestGinAnswersAsNetHTTPDoes(t *testing.T) {
	w := servertest.Load(t, shop)
	gin, mux := startWithGRPC(t, shop, server.Options{Router: "gin"}), startWithGRPC(t, shop, server.Options{})
	body := encode(t, jsonFormat, w.Record, item(t, w, ""))
	for _, request := range []string{
		"POST /items", "POST /items:check", "GET /items", "GET /items?from=1", "GET /items/a%20b%2Fc+%C3%A9", "GET /items/new", "HEAD /items/new",
		"GET /items/none", "GET /items/", "PUT /items", "GET /items:check", "POST /itemsx", "GET /nowhere", "GET /healthz",
	} {
		method, path, _ := strings.Cut(request, " ")
		want, got := mux.Do(t, method, path, body, "Content-Type", "application/json"), gin.Do(t, method, path, body, "Content-Type", "application/json")
		if got.StatusCode != want.StatusCode || len(got.Bytes) != len(want.Bytes) || got.Header.Get("Content-Type") != want.Header.Get("Content-Type") {
			t.Errorf("%s: Gin gave %d %.100s, and net/http %d %.100s", request, got.StatusCode, got.Bytes, want.StatusCode, want.Bytes)
		}
	}
}

func TestCompression(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{MaxBodyBytes: 100_000})
	plain := s.Get(t, "/reports").Bytes
	for header, want := range map[string]string{
		"gzip": "gzip", "zstd": "zstd", "br": "br", "gzip;q=0.5, br": "br", "deflate": "", "identity": "", "gzip;q=0": "", "identity;q=0, *": "gzip",
	} {
		reply := s.Get(t, "/reports", "Accept-Encoding", header)
		body := reply.Bytes
		if c, compressed := compress.Named(want); compressed {
			body, _ = c.Decompress(nil, body, 0)
			mustContain(t, reply.Header.Get("Server-Timing"), ", compress;dur=")
		}
		if got := reply.Header.Get("Content-Encoding"); got != want || !bytes.Equal(body, plain) {
			t.Errorf("Accept-Encoding %q: got %q and %d bytes, want %q and %d", header, got, len(body), want, len(plain))
		}
	}
	s.Get(t, "/reports", "Accept-Encoding", "*;q=0").Problem(t, http.StatusNotAcceptable)

	record := encode(t, jsonFormat, s.Workload.Record, s.Workload.Records[0])
	for _, c := range compress.All[1:] {
		send := func(body []byte) servertest.Reply {
			return s.Do(t, http.MethodPost, "/report", body, "Content-Type", "application/json", "Content-Encoding", c.Name)
		}
		packed, _ := c.Compress(nil, record)
		if reply := send(packed); reply.StatusCode != http.StatusCreated {
			t.Errorf("%s: status %d: %s", c.Name, reply.StatusCode, reply.Bytes)
		}
		send(packed[:len(packed)/2]).Problem(t, http.StatusBadRequest)
		bomb, _ := c.Compress(nil, make([]byte, 10<<20))
		mustContain(t, send(bomb).Problem(t, http.StatusRequestEntityTooLarge), "decompressed", "100000")
	}
}

func TestBadBodies(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{MaxBodyBytes: 100_000})
	record := string(encode(t, jsonFormat, s.Workload.Record, s.Workload.Records[0]))
	send := func(body string, headers ...string) servertest.Reply {
		return s.Do(t, http.MethodPost, "/report", []byte(body), headers...)
	}
	asJSON := []string{"Content-Type", "Application/JSON; charset=utf-8"}
	mustContain(t, send(record).Problem(t, http.StatusUnsupportedMediaType), "application/cbor")
	send(record, "Content-Type", "text/plain").Problem(t, http.StatusUnsupportedMediaType)
	mustContain(t, send(record, append(asJSON, "Content-Encoding", "lzma")...).Problem(t, http.StatusUnsupportedMediaType), "zstd")
	mustContain(t, send(record+strings.Repeat(" ", 100_000), asJSON...).Problem(t, http.StatusRequestEntityTooLarge), "100000")
	for _, body := range []string{"", "{", "[]", record + "x", `{"name": 7}`, "{\"name\": \"\xff\"}", `{"docs": ` + record + `, "more": 1}`} {
		send(body, asJSON...).Problem(t, http.StatusBadRequest)
	}
	mustContain(t, send("{}", asJSON...).Problem(t, http.StatusUnprocessableEntity), "department.code", "delivery.company", "required")

	chunked, err := s.Client.Post(s.URL+"/report", "application/json", io.MultiReader(strings.NewReader(strings.Repeat(" ", 100_001))))
	if err != nil || chunked.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("a long body of unknown length: %v, %v", chunked, err)
	}
	if got := metric(t, s, "whichwire_store_records"); got != float64(len(s.Workload.Records)) {
		t.Errorf("the store has %v records after only refusals", got)
	}
	enveloped := send(" {\n \"docs\" : "+record+" }\n", asJSON...)
	s.Expect(t, enveloped.Header.Get("Location"), jsonFormat, s.Workload.Record, s.Workload.Records[0])
}

func TestSlowClientsTimeOut(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{ClientTimeout: time.Second})
	address := strings.TrimPrefix(s.URL, "http://")
	cases := []struct{ address, sent, want string }{
		{address, "GET /reports HTTP/1.1\r\nHo", ""},
		{address, "POST /report HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 8000000\r\n\r\n{", "408"},
		{s.GRPCAddress, "PRI", ""},
	}
	var connections []net.Conn
	for _, c := range cases {
		conn, err := net.Dial("tcp", c.address)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, c.sent)
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		connections = append(connections, conn)
	}
	for i, c := range cases {
		if reply, err := io.ReadAll(connections[i]); err != nil || !strings.Contains(string(reply), c.want) {
			t.Errorf("after %q: %q, %v", c.sent, reply, err)
		}
	}
}

func TestStopLetsARequestFinish(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{})
	address := strings.TrimPrefix(s.URL, "http://")
	record := encode(t, jsonFormat, s.Workload.Record, s.Workload.Records[0])
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintf(conn, "POST /report HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(record))
	if _, err := conn.Read(make([]byte, 100)); err != nil {
		t.Fatal(err)
	}
	go func() { _ = s.Stop() }()
	eventually(t, "the service stops listening", func() bool {
		probe, err := net.Dial("tcp", address)
		return err != nil || probe.Close() != nil
	})
	_, _ = conn.Write(record)
	reply, _ := io.ReadAll(conn)
	mustContain(t, string(reply), "201 Created")
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func TestLibrariesAndOptionsAreChecked(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{Libraries: []string{"goccy"}})
	if s.Chosen["json"] != "goccy" || s.Chosen["protobuf"] != "protobuf-go" || !strings.HasPrefix(s.URL, "http://127.0.0.1:") {
		t.Errorf("chose %v at %s", s.Chosen, s.URL)
	}
	for want, options := range map[string]server.Options{
		"choose from encoding/json": {Libraries: []string{"fastest"}},
		"both serve json":           {Libraries: []string{"goccy", "json-v2"}},
		"--listen":                  {Listen: strings.TrimPrefix(s.URL, "http://")},
		"--store":                   {Store: "postgres://me:hunter2@db"},
		"--router":                  {Router: "echo"},
		"--tls-key":                 {CertFile: "cert.pem"},
	} {
		options.GRPCListen = ":0"
		_, err := server.Start(t.Context(), s.Workload, options)
		if !badinput.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
}

func TestFloorUsesNoCodec(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{Floor: true})
	w := s.Workload
	for range 2 {
		s.Expect(t, "/reports?limit=2", jsonFormat, w.Root, w.Page(w.Records[:2]))
	}
	mustContain(t, s.Get(t, "/reports?limit=2").Header.Get("Server-Timing"), "encode;dur=0.000000")
	if reply := s.Do(t, http.MethodPost, "/report", []byte("not JSON"), "Content-Type", "application/json"); reply.StatusCode != http.StatusCreated {
		t.Errorf("status %d", reply.StatusCode)
	}
	client := dial(t, s)
	for _, f := range s.Formats() {
		client.expectPayload(t, f, w.Payloads[0])
		if _, err := client.send(t, f, "save", []byte("not a request")); err != nil {
			t.Error(err)
		}
	}
	if got := metric(t, s, "whichwire_store_records"); got != float64(len(w.Records)) {
		t.Errorf("the floor stored records: it has %v", got)
	}
}

func TestUsageFollowsTheWork(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{})
	before, err := s.Usage()
	if err != nil {
		t.Fatal(err)
	}
	eventually(t, "the service has used CPU", func() bool {
		s.Get(t, "/reports?limit=100", "Accept-Encoding", "br")
		after, err := s.Usage()
		return err == nil && after.CPU > before.CPU && after.PeakBytes > 1<<20
	})
}

func TestRequestLogIsStructuredAndOffByDefault(t *testing.T) {
	for _, on := range []bool{false, true} {
		var log bytes.Buffer
		s := startWithGRPC(t, shop, server.Options{Log: &log, LogRequests: on})
		save(t, s, jsonFormat, with(t, s.Workload.Record, item(t, s.Workload, ""), "name", schema.Text("Private")), http.StatusCreated)
		_ = s.Stop()
		var line struct {
			Route, Format string
			Status        int
		}
		_ = json.Unmarshal(log.Bytes(), &line)
		if logged := line.Route == "save" && line.Format == "json" && line.Status == 201; logged != on || strings.Contains(log.String(), "Private") {
			t.Errorf("with the request log %t: %q", on, &log)
		}
	}
}
