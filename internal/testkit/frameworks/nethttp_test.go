package frameworks_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

func startGo(t *testing.T, dir string, env []string, _ []results.Step) string {
	// Our own module has every library that a step installs.
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(testenv.Path(name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if _, err := child.Output(t.Context(), dir, nil, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "app"); err != nil {
		t.Fatal(err)
	}
	url := steptest.Start(t, dir, env, filepath.Join(dir, "app"))
	if reply := steptest.Post(t, url+"/users", []byte(`{"NAME": "Ada"}`)); reply.StatusCode != http.StatusCreated {
		t.Errorf("a key in another case gives %d", reply.StatusCode)
	}
	return url
}

func TestNetHTTP(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	cbor := migrate(format.CBOR, "fxamacker-cbor")
	run(t, "net/http", "testdata/nethttp", startGo,
		trial{name: "settings", changes: []stack.Change{minify, revalidate, offer("klauspost-gzip:1"), gzipUpload}},
		trial{name: "goccy and zstd", changes: []stack.Change{switchTo("goccy"), replacing(offer("zstd:7", "klauspost-gzip:9"))}, env: compresses},
		trial{name: "json-v2 and CBOR", changes: []stack.Change{switchTo("json-v2"), revalidate, cbor, uploading(cbor), compressing(cbor, offer("klauspost-gzip:5"))}},
		trial{name: "sonic and Protobuf", changes: []stack.Change{switchTo("sonic"), migrate(format.Protobuf, "protobuf-go")}},
	)
}
