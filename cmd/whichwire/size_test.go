package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
)

func sizes(t *testing.T, args ...string) (*results.Results, map[string]int) {
	t.Helper()
	r, found := clitest.Results(t, append([]string{"size"}, args...)...), map[string]int{}
	for _, row := range r.Sizes {
		found[row.Payload+" "+row.Format+" "+row.Compression] = row.Bytes
	}
	return r, found
}

func TestExamplesMatchThePublishedSizes(t *testing.T) {
	t.Parallel()
	for example, published := range map[string]map[string]float64{
		"bank": {
			"account/1 json": 317e3, "account/1 protojson": 317e3, "account/1 protobuf": 162e3,
			"account/2 json": 3.1e6, "account/2 protojson": 3.1e6, "account/2 protobuf": 1.6e6,
			"accountList json": 3.4e6, "accountList protojson": 3.4e6, "accountList protobuf": 1.8e6,
		},
		"beers":     {"100 json": 49349, "100 protobuf": 42330},
		"documents": {"single json": 520, "single protobuf": 210},
	} {
		_, found := sizes(t, example, "--compression", "none", "--format", "json,protojson,protobuf")
		for name, want := range published {
			if got := float64(found[name+" none"]); math.Abs(got/want-1) > 0.05 {
				t.Errorf("%s %s is %.0f bytes, more than 5%% from %.0f", example, name, got, want)
			}
		}
	}
}

func TestSizesAreThoseOfTheEncodedBytes(t *testing.T) {
	t.Parallel()
	r, found := sizes(t, "tasks", "--records", "all,0,10")
	if len(found) != 3*6*4 {
		t.Fatalf("%d rows", len(found))
	}
	for _, name := range []string{"json", "protojson", "protobuf", "flatbuffers", "cbor", "msgpack"} {
		encoded := encode(t, name, "tasks", "--records", "all")
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write([]byte(encoded))
		_ = writer.Close()
		if found["all "+name+" none"] != len(encoded) || math.Abs(float64(found["all "+name+" gzip"])/float64(packed.Len())-1) > 0.05 {
			t.Errorf("%s: encode gives %d bytes and the standard gzip %d, but the rows say %d and %d", name, len(encoded), packed.Len(), found["all "+name+" none"], found["all "+name+" gzip"])
		}
		// What no field accounts for is framing and small fields, so it is a small part.
		for _, row := range r.FieldSizes {
			if row.Format == name && row.Field == "(other)" && (row.Bytes < 0 || row.Bytes > len(encoded)/20) {
				t.Errorf("%s: %d of %d bytes belong to no field", name, row.Bytes, len(encoded))
			}
		}
	}
}

func TestRecordsComeFromTheLargestList(t *testing.T) {
	t.Parallel()
	path := clitest.File(t, "reply.json", `{"links":[{"a":1},{"a":2},{"a":3}],"data":{"rows":[{"text":"a secret value"},{"text":"another secret value"}]}}`)
	r, found := sizes(t, path, "--records", "single")
	if r.Workload.Records != 2 || found["single json none"] != 28 {
		t.Errorf("%d records with a mean of %d bytes", r.Workload.Records, found["single json none"])
	}
	if got := encode(t, "json", path, "--list", "links", "--records", "1"); !strings.HasPrefix(got, `{"links":[{"a":1}],"data":{"rows":[{`) {
		t.Errorf("got %s", got)
	}
	result := clitest.Run(t, "size", path)
	result.OK(t)
	for _, name := range []string{"results.json", "report.html"} {
		if strings.Contains(readFile(t, result.Dir+"/whichwire-out/"+name), "secret") {
			t.Errorf("%s holds the user's records", name)
		}
	}
}

func TestFieldsAreRankedByWhatTheyCostCompressed(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	var with, without []string
	for range 200 {
		notice := `"notice":"` + strings.Repeat("The same words each time. ", 8) + `"}`
		with = append(with, fmt.Sprintf(`{"hash":"x%016x",`, random.Uint64())+notice)
		without = append(without, "{"+notice)
	}
	list := func(records []string) string { return "[" + strings.Join(records, ",") + "]" }
	r, found := sizes(t, clitest.File(t, "reply.json", list(with)), "--format", "json")
	_, lighter := sizes(t, clitest.File(t, "reply.json", list(without)), "--format", "json")
	first, second := r.FieldSizes[0], r.FieldSizes[1]
	if want := found["all json gzip"] - lighter["all json gzip"]; first.Field != "Item.hash" || first.CompressedBytes != want || first.Bytes > second.Bytes {
		t.Errorf("got %+v before %+v; leaving hash out saves %d", first, second, want)
	}
}
