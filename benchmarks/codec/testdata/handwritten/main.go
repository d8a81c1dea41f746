// These are the benchmarks that someone would write by hand for the tasks example, with no adapter and no
// harness. testing.Benchmark is what `go test -bench` runs.
//
//	handwritten -test.benchtime=50ms BENCHMARK PAYLOAD_FILE
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"

	"google.golang.org/protobuf/proto"

	"whichwire/generated/pb"
	"whichwire/generated/plain"
)

func main() {
	testing.Init()
	flag.Parse()
	benchmark := map[string]func(*testing.B){
		"json-encode": jsonEncode, "json-decode": jsonDecode,
		"protobuf-go-encode": protobufEncode, "protobuf-go-decode": protobufDecode,
		"vtprotobuf-encode": vtEncode, "vtprotobuf-decode": vtDecode,
	}[flag.Arg(0)]
	testing.Benchmark(benchmark)
	fmt.Println("ready")
	for turns := bufio.NewScanner(os.Stdin); turns.Scan(); {
		fmt.Println(testing.Benchmark(benchmark).NsPerOp())
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func payload() []byte {
	data, err := os.ReadFile(flag.Arg(1))
	check(err)
	return data
}

func jsonEncode(b *testing.B) {
	var tasks plain.Tasks
	check(json.Unmarshal(payload(), &tasks))
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for b.Loop() {
		out.Reset()
		check(encoder.Encode(&tasks))
	}
}

func jsonDecode(b *testing.B) {
	data := payload()
	for b.Loop() {
		check(json.Unmarshal(data, new(plain.Tasks)))
	}
}

func protobufEncode(b *testing.B) {
	var tasks pb.Tasks
	check(proto.Unmarshal(payload(), &tasks))
	var buf []byte
	var err error
	for b.Loop() {
		buf, err = proto.MarshalOptions{}.MarshalAppend(buf[:0], &tasks)
		check(err)
	}
}

func protobufDecode(b *testing.B) {
	data := payload()
	for b.Loop() {
		check(proto.Unmarshal(data, new(pb.Tasks)))
	}
}

func vtEncode(b *testing.B) {
	var tasks pb.Tasks
	data := payload()
	check(tasks.UnmarshalVT(data))
	buf := make([]byte, 2*len(data))
	for b.Loop() {
		_, err := tasks.MarshalToVT(buf)
		check(err)
	}
}

func vtDecode(b *testing.B) {
	data := payload()
	for b.Loop() {
		check(new(pb.Tasks).UnmarshalVT(data))
	}
}
