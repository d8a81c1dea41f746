//go:build unix

package main

import (
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"slices"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

var version1Workload = testenv.Path("testdata", "version1", "workload.yaml")

func TestVersion1AdapterIsTimed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	r := clitest.Results(t, "codec", version1Workload, "--library", "stored", "--records", "page", "--quick")
	if len(r.Failed) > 0 || !slices.ContainsFunc(r.Codecs, func(row results.Codec) bool { return row.Library == "stored" && row.MedianNS > 0 }) {
		t.Errorf("codecs %+v; failed %+v", r.Codecs, r.Failed)
	}
}

func TestVersion1StoreKeepsItsRecords(t *testing.T) {
	t.Parallel()
	packed, err := os.Open(testenv.Path("testdata", "version1", "store.db.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	_, after := startServing(t, version1Workload, "--store", "file:"+clitest.File(t, "store.db", readAll(t, unpacked)))
	for path, want := range map[string]string{"/books/900": `"title":"Saved by version 1"`, "/books/101": `"reader":"R-2","fee":0.25`} {
		reply, err := http.Get(after(" at") + path)
		if err != nil {
			t.Fatal(err)
		}
		contains(t, readAll(t, reply.Body), want)
		_ = reply.Body.Close()
	}
}

func readAll(t *testing.T, r io.Reader) string {
	t.Helper()
	content, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
