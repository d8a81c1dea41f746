package format_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"whichwire/internal/format"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

func matchesProtobufGo(t *testing.T, p workload.Payload) {
	t.Helper()
	for _, v := range p.Values {
		message := p.Message.ToProto(v)
		binary, err := proto.MarshalOptions{Deterministic: true}.Marshal(message)
		if err != nil {
			t.Fatal(err)
		}
		spaced, err := protojson.MarshalOptions{Resolver: p.Message.Source.Types}.Marshal(message)
		var text bytes.Buffer
		if err != nil || json.Compact(&text, spaced) != nil {
			t.Fatal(err)
		}
		for name, want := range map[string][]byte{format.Protobuf: binary, format.ProtoJSON: text.Bytes()} {
			f, _ := format.Named(name)
			if got, err := f.Encode(p.Message, v); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("%s in %s: %v\n got %.2000q\nwant %.2000q", p.Name, name, err, got, want)
			}
		}
	}
}

func headline(t *testing.T, options workload.Options, inputs ...string) workload.Payload {
	t.Helper()
	w, err := workload.Load(inputs, options)
	if err != nil {
		t.Fatal(err)
	}
	return w.Payloads[0]
}

func TestProtobufAndProtoJSONAreProtobufGosBytes(t *testing.T) {
	for _, c := range append(conformance.Cases, conformance.Groups) {
		matchesProtobufGo(t, c.Load(t).Payloads[0])
	}
	for seed := range uint64(10) {
		for file, message := range map[string]string{"known.proto": "Known", "kinds.proto": "Kinds", "legacy.proto": "Shipment"} {
			matchesProtobufGo(t, headline(t, workload.Options{Message: message, Seed: seed}, testenv.Path("testdata", "awkward", file)))
		}
	}
	shuffled := clitest.File(t, "a.proto", `syntax = "proto3";
		message A { oneof p { int32 a = 9; } oneof q { int32 b = 1; } optional float c = 8; map<sint32, string> d = 2; repeated sint64 e = 5 [packed = false]; }`)
	sample := clitest.File(t, "a.json", `{"a": 0, "b": -1, "c": 1e-6, "d": {"10": "\u007f\u0001\b<\u2028", "-2": "", "0": "x"}, "e": [-1, 0]}`)
	matchesProtobufGo(t, headline(t, workload.Options{}, shuffled, sample))
}

// A message of over a megabyte is counted before it is written.
func TestLargeMessageIsWrittenWhole(t *testing.T) {
	records := make([]string, 3000)
	for i := range records {
		records[i] = fmt.Sprintf(`{"n":%d,"text":"%s"}`, i, strings.Repeat("x", 400))
	}
	text := "[" + strings.Join(records, ",") + "]"
	p := headline(t, workload.Options{}, clitest.File(t, "a.json", text))
	matchesProtobufGo(t, p)
	asJSON, _ := format.Named(format.JSON)
	if got, err := asJSON.Encode(p.Message, p.Values[0]); err != nil || string(got) != text {
		t.Errorf("%d bytes came back as %d others: %v", len(text), len(got), err)
	}
}
