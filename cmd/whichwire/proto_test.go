package main

import (
	"strings"
	"testing"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

var (
	importRoot = testenv.Path("testdata", "imports")
	orderProto = testenv.Path("testdata", "imports", "acme", "orders", "v1", "order.proto")
)

func TestSampleSetsTheSpelling(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"ProtoJSON": `{"orderId":"A1","totalPrice":{"currency":"USD","minorUnits":"1250"},"shelfNumbers":[4,5]}`,
		"plain":     `{"order_id":"A1","total_price":{"currency":840,"minor_units":1250},"line_count":0,"shelf_numbers":[4,5],"receipt_hash":null}`,
	} {
		t.Run(name, func(t *testing.T) {
			args := []string{orderProto, clitest.File(t, "order.json", text), "-I", importRoot}
			survives(t, text, args...)
			if got := encode(t, "protobuf", args...); got != "\x0a\x02A1\x12\x06\x08\xc8\x06\x10\xe2\x09\x20\x04\x20\x05" {
				t.Errorf("Protobuf is %q", got)
			}
		})
	}
}

func TestSchemaIsWrittenWithItsImports(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	clitest.Run(t, "schema", orderProto, "-I", importRoot, "--out", dir).OK(t)
	if written, original := encode(t, "protobuf", dir+"/schema.proto"), encode(t, "protobuf", orderProto, "-I", importRoot); written != original || written == "" {
		t.Errorf("the written schema gives %q, and the original %q", written, original)
	}
	clitest.Run(t, "schema", dir+"/schema.proto", "--out", dir).BadInput(t, "would replace your own")
}

func TestRealWorldSchemaGetsEveryCodec(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	r := clitest.Results(t, "codec", orderProto, "-I", importRoot, "--quick", "--compression", "none", "--library", "protobuf-go,flatbuffers,encoding/json")
	if len(r.Failed)+len(r.Skipped) > 0 || len(r.Codecs) != 3*5 {
		t.Errorf("%d rows; failed %v; skipped %v", len(r.Codecs), r.Failed, r.Skipped)
	}
}

func TestHexInABytesFieldIsWarnedOf(t *testing.T) {
	t.Parallel()
	result := clitest.Run(t, "size", orderProto, clitest.File(t, "order.json", `{"receiptHash":"9f86d081884c7d65"}`), "-I", importRoot)
	result.OK(t)
	contains(t, result.Stderr, `"receiptHash"`, "hex", "base64")
}

func TestEnvelopeIsPointedOut(t *testing.T) {
	t.Parallel()
	args := []string{orderProto, clitest.File(t, "order.json", `{"data":{"orderId":"A1"}}`), "-I", importRoot}
	clitest.Run(t, append([]string{"size"}, args...)...).BadInput(t, "order.json:1:9", `no field "data"`, `--unwrap "data"`)
	if got := encode(t, "json", append(args, "--unwrap", "data")...); got != `{"orderId":"A1"}` {
		t.Errorf("got %s", got)
	}
}

func TestFakeDataFollowsNamesAndTheSeed(t *testing.T) {
	t.Parallel()
	proto := clitest.File(t, "user.proto", `syntax = "proto3";
		message User { string contact_email = 1; string website_url = 2; string created_at = 3; }`)
	first := encode(t, "json", proto)
	contains(t, first, "@", `"websiteUrl":"http`, `"createdAt":"2024-`)
	if first != encode(t, "json", proto) || first == encode(t, "json", proto, "--seed", "2") {
		t.Error("the data must change with the seed, and only with it")
	}
}

func TestFakeListsGrowWithoutRepeatingRecords(t *testing.T) {
	t.Parallel()
	proto := clitest.File(t, "page.proto", `syntax = "proto3"; message Row { string uuid = 1; } message Page { repeated Row rows = 1; }`)
	distinct := map[string]bool{}
	for record := range strings.SplitSeq(encode(t, "json", proto, "--records", "250"), "},{") {
		distinct[record] = true
	}
	if len(distinct) != 250 {
		t.Errorf("%d distinct records, want 250", len(distinct))
	}
}
