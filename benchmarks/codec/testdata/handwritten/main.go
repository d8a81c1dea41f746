// These are the benchmarks that someone would write by hand for the tasks example, with no adapter and no
// harness. testing.Main is what `go test -bench` runs.
package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"google.golang.org/protobuf/proto"

	"whichwire/generated/pb"
	"whichwire/generated/plain"
)

func main() {
	testing.Main(regexp.MatchString, nil, []testing.InternalBenchmark{
		{Name: "Benchmark-json-encode", F: jsonEncode}, {Name: "Benchmark-json-decode", F: jsonDecode},
		{Name: "Benchmark-protobuf-go-encode", F: protobufEncode}, {Name: "Benchmark-protobuf-go-decode", F: protobufDecode},
		{Name: "Benchmark-vtprotobuf-encode", F: vtEncode}, {Name: "Benchmark-vtprotobuf-decode", F: vtDecode},
	}, nil)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func payload(format string) []byte {
	data, err := os.ReadFile(filepath.Join(os.Getenv("PAYLOADS"), format))
	check(err)
	return data
}

func jsonEncode(b *testing.B) {
	var tasks plain.Tasks
	check(json.Unmarshal(payload("json"), &tasks))
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for b.Loop() {
		out.Reset()
		check(encoder.Encode(&tasks))
	}
}

func jsonDecode(b *testing.B) {
	data := payload("json")
	for b.Loop() {
		check(json.Unmarshal(data, new(plain.Tasks)))
	}
}

func protobufEncode(b *testing.B) {
	var tasks pb.Tasks
	check(proto.Unmarshal(payload("protobuf"), &tasks))
	var buf []byte
	var err error
	for b.Loop() {
		buf, err = proto.MarshalOptions{}.MarshalAppend(buf[:0], &tasks)
		check(err)
	}
}

func protobufDecode(b *testing.B) {
	data := payload("protobuf")
	for b.Loop() {
		check(proto.Unmarshal(data, new(pb.Tasks)))
	}
}

func vtEncode(b *testing.B) {
	var tasks pb.Tasks
	data := payload("protobuf")
	check(tasks.UnmarshalVT(data))
	buf := make([]byte, 2*len(data))
	for b.Loop() {
		_, err := tasks.MarshalToVT(buf)
		check(err)
	}
}

func vtDecode(b *testing.B) {
	data := payload("protobuf")
	for b.Loop() {
		check(new(pb.Tasks).UnmarshalVT(data))
	}
}
