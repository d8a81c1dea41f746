package main

import (
	"path/filepath"
	"testing"

	"whichwire/internal/testkit/clitest"
)

var replies = map[string]string{
	"orders/page-1.json": `{"orders":[{"id":1,"total":2}],"next":2}`,
	"orders/page-2.json": `{"orders":[{"id":2,"total":2.5,"coupon":"A"}],"next":null}`,
	"deep/er/stock.csv":  "sku,count\nA,1\nB,2\n",
	"calls.har":          harOf(harGet("https://a/status", `{"open":true}`)),
	"broken.json":        `{"a":`,
	"README.md":          "# Replies",
	".git/config.json":   `{"hidden":1}`,

	"whichwire-out/results.json": `{"version":1}`,
}

func TestFilesOfOneShapeAreOneEndpoint(t *testing.T) {
	t.Parallel()
	dir := folder(t, replies)
	r := clitest.Results(t, "size", dir)
	hasEndpoints(t, r, "GET /status 1/1", "deep/er/stock 1/1", "orders/page 2/2")
	contains(t, r.Workload.Proto, "double total", "optional string coupon")
	contains(t, warningsOf(r), "broken.json:1")
	survives(t, `[{"sku":"A","count":1},{"sku":"B","count":2}]`, dir, "--endpoint", "stock")

	first, second := filepath.Join(dir, "orders", "page-1.json"), filepath.Join(dir, "orders", "page-2.json")
	hasEndpoints(t, clitest.Results(t, "size", first, second, "--direction", "request"), "page (request) 2/2")
	clitest.Run(t, "size", first, filepath.Join(dir, "broken.json")).BadInput(t, "broken.json:1")
	clitest.Run(t, "size", first, filepath.Join(dir, "README.md")).BadInput(t, "README.md", "not a known kind")
	clitest.Run(t, "size", t.TempDir()).BadInput(t, "no JSON bodies")
}

func TestAnAPITakesTheSchemaThatItWrote(t *testing.T) {
	t.Parallel()
	proto, _ := schemaOf(t, caseFile("shop.har"))
	_, inferred := sizes(t, caseFile("shop.har"))
	r, own := sizes(t, clitest.File(t, "shop.proto", proto), caseFile("shop.har"))
	hasEndpoints(t, r, shopEndpoints...)
	for row, want := range inferred {
		if own[row] != want {
			t.Errorf("%s is %d bytes, and was %d", row, own[row], want)
		}
	}
}

func TestEachEndpointFindsItsMessage(t *testing.T) {
	t.Parallel()
	proto := clitest.File(t, "a.proto", `syntax = "proto3"; message Item { string sku = 1; int64 count = 2; } message Status { bool open = 7; }`)
	r, found := sizes(t, proto, folder(t, replies))
	hasEndpoints(t, r, "GET /status 1/1", "deep/er/stock 1/1")
	contains(t, warningsOf(r), "orders/page is left out: no message")
	if found["GET /status protobuf none"] != 2 || found["deep/er/stock protobuf none"] != 14 {
		t.Errorf("sizes are %v", found)
	}
}

func TestWorkloadFileWeighsEndpoints(t *testing.T) {
	t.Parallel()
	workload := func(endpoints string) string {
		files := map[string]string{"w.yaml": "data: shop.har\nendpoints:\n" + endpoints, "shop.har": readFile(t, caseFile("shop.har")), "event.json": `{"at":1}`}
		return filepath.Join(folder(t, files), "w.yaml")
	}
	r := clitest.Results(t, "size", workload(`
  - {name: GET /api/status, weight: 900}
  - {name: "GET /api/orders*", weight: 60}
  - {name: POST /events, weight: 40, request: event.json}`))
	hasEndpoints(t, r, "GET /api/orders 2/2", "GET /api/orders/{id} 4/2", "GET /api/status 5/5", "POST /events (request) 1/1")
	for i, want := range []float64{0.9, 0.02, 0.04, 0.04} {
		if got := r.Endpoints[i]; got.Weight != want {
			t.Errorf("%s weighs %v, not %v", got.Name, got.Weight, want)
		}
	}
	clitest.Run(t, "size", workload("  - {name: GET /nope, weight: 1}")).BadInput(t, "w.yaml:2", "GET /nope", "GET /api/status")
	clitest.Run(t, "size", workload("  - {name: status, weight: -1}")).BadInput(t, "w.yaml:2", "out of range")
	clitest.Run(t, "size", workload("  - {name: status, weight: 1}\n  - {name: orders}")).BadInput(t, "some have none")
	clitest.Run(t, "size", workload("  - {name: status, weight: 0}")).BadInput(t, "no weight")
}
