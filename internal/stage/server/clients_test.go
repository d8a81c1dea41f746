package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/stage/server"
)

// These tests use only clients that other people wrote.

func mustRun(t *testing.T, stdin []byte, name string, args ...string) string {
	t.Helper()
	out, err := tool(t, stdin, name, args...)
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return out
}

func curl(t *testing.T, stdin []byte, args ...string) string {
	t.Helper()
	return mustRun(t, stdin, "curl", append([]string{"-sSi", "--noproxy", "*"}, args...)...)
}

func TestCurl(t *testing.T) {
	s := startWithGRPC(t, shop, server.Options{})
	mustContain(t, curl(t, nil, s.URL+"/items/kettle"), "HTTP/1.1 200", "Content-Type: application/json", `"serial":18446744073709551615`)
	mustContain(t, curl(t, nil, "--compressed", s.URL+"/items"), "Content-Encoding: ", `"title":"Spring"`)
	mustContain(t, curl(t, nil, "--http2-prior-knowledge", "-H", "Accept: application/cbor", "-o", "-", s.URL+"/items"), "HTTP/2 200", "application/cbor")
	body := encode(t, jsonFormat, s.Workload.Record, item(t, s.Workload, ""))
	mustContain(t, curl(t, body, "-H", "Content-Type: application/json", "--data-binary", "@-", s.URL+"/items"), "201 Created", "Location: /items/new")
	mustContain(t, curl(t, body, "--data-binary", "@-", s.URL+"/items"), "415", "application/problem+json")
}

func TestTLS(t *testing.T) {
	s := startWithGRPC(t, shop, server.Options{TLS: true})
	if reply := s.Get(t, "/items"); reply.TLS == nil || reply.StatusCode != http.StatusOK {
		t.Errorf("status %d", reply.StatusCode)
	}
	certificate := filepath.Join(t.TempDir(), "cert.pem")
	if err := os.WriteFile(certificate, []byte(s.Certificate), 0o600); err != nil {
		t.Fatal(err)
	}
	mustContain(t, curl(t, nil, "--cacert", certificate, s.URL+"/items"), "HTTP/2 200")
	mustContain(t, curl(t, nil, "--cacert", certificate, "--http1.1", s.URL+"/items"), "HTTP/1.1 200")
	mustContain(t, mustRun(t, nil, "grpcurl", "-cacert", certificate, s.GRPCAddress, "list"), "shop.Shop")
}

func TestGrpcurlThroughReflection(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{})
	call := func(request, method string) (string, error) {
		return tool(t, nil, "grpcurl", "-plaintext", "-d", request, s.GRPCAddress, method)
	}
	mustContain(t, mustRun(t, nil, "grpcurl", "-plaintext", s.GRPCAddress, "describe"),
		"rpc Save ( .docs.SaveRequest )", "rpc Get ( .whichwire.v1.Key ) returns ( .docs.Document )", "grpc.health.v1.Health")
	document := `{"name": "From grpcurl", "department": {"code": "d"}, "delivery": {"company": "c", "address": {"code": "1", "country": "PL", "street": "s"}}}`
	out, _ := call(`{"document": `+document+"}", "docs.DocumentService/Save")
	key := regexp.MustCompile(`"message": "(\d+)"`).FindStringSubmatch(out)
	if key == nil {
		t.Fatal(out)
	}
	mustContain(t, string(s.Get(t, "/reports/"+key[1]).Bytes), "From grpcurl")
	for _, c := range [][3]string{
		{`{"limit": 1, "offset": ` + key[1] + "}", "docs.DocumentService/GetAllByLimitAndOffset", "From grpcurl"},
		{`{"id": "` + key[1] + `"}`, "whichwire.v1.Records/Get", "From grpcurl"},
		{`{"document": {}}`, "docs.DocumentService/Validate", "InvalidArgument"},
		{`{"service": "docs.DocumentService"}`, "grpc.health.v1.Health/Check", `"SERVING"`},
	} {
		out, _ := call(c[0], c[1])
		mustContain(t, out, c[2])
	}
}

func TestMetricsCountRequestsAndPassPromtool(t *testing.T) {
	s := startWithGRPC(t, "documents", server.Options{})
	w := s.Workload
	cbor, _ := format.Named(format.CBOR)
	sent := len(s.Get(t, "/reports", "Accept", cbor.MediaType).Bytes) + len(s.Get(t, "/reports", "Accept", cbor.MediaType).Bytes)
	save(t, s, jsonFormat, w.Records[0], http.StatusCreated)
	post(t, s, "/report/validate", cbor, parse(t, w.Record, "{}"))
	s.Get(t, "/no/such/route")
	dial(t, s).expectPayload(t, jsonFormat, page(w, 1))
	for name, want := range map[string]int{
		`whichwire_requests_total{code="200",format="cbor",route="list",transport="http1"}`:             2,
		`whichwire_requests_total{code="200",format="json",route="list",transport="grpc"}`:              1,
		`whichwire_requests_total{code="201",format="json",route="save",transport="http1"}`:             1,
		`whichwire_requests_total{code="404",format="none",route="unknown",transport="http1"}`:          1,
		`whichwire_rejections_total{format="cbor",reason="invalid",route="validate",transport="http1"}`: 1,
		`whichwire_response_bytes_total{format="cbor",route="list",transport="http1"}`:                  sent,
		`whichwire_request_bytes_total{format="json",route="save",transport="http1"}`:                   len(encode(t, jsonFormat, w.Record, w.Records[0])),
		`whichwire_request_duration_seconds_count{format="cbor",route="list",transport="http1"}`:        2,
		`whichwire_codec_duration_seconds_count{format="json",route="save",transport="http1"}`:          1,
		`whichwire_store_records`: len(w.Records) + 1,
	} {
		if got := metric(t, s, name); got != float64(want) {
			t.Errorf("%s is %v, want %d", name, got, want)
		}
	}
	scrape := s.Get(t, "/metrics").Bytes
	mustContain(t, string(scrape), "process_cpu_seconds_total")
	mustRun(t, scrape, "promtool", "check", "metrics")
}
