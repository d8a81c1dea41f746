package main

import (
	"bytes"
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

func eachCase(t *testing.T, test func(*testing.T, *workload.Workload, workload.Payload)) {
	for _, c := range append(slices.Clone(conformance.Cases), conformance.Groups) {
		t.Run(c.Name(), func(t *testing.T) {
			t.Parallel()
			w := c.Load(t)
			test(t, w, w.Payloads[0])
		})
	}
}

func reference(t *testing.T, name string, p workload.Payload) []byte {
	t.Helper()
	f, _ := format.Named(name)
	encoded, err := f.Encode(p.Message, p.Values[0])
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func holdsPayload(t *testing.T, name string, data []byte, p workload.Payload) {
	t.Helper()
	f, _ := format.Named(name)
	got, err := f.Decode(p.Message, data)
	if err == nil {
		err = schema.Diff(p.Message, p.Values[0], got)
	}
	if err != nil {
		t.Errorf("%s: %v", name, err)
	}
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s%s", err, printed, &stderr)
	}
	return printed
}

// Python's values prove that it reads our bytes, and its own bytes prove that we read its.
func TestPythonLibrariesAgreeBothWays(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t)
	eachCase(t, func(t *testing.T, w *workload.Workload, p workload.Payload) {
		descriptors, err := proto.Marshal(w.Schema.Source.Descriptors())
		if err != nil {
			t.Fatal(err)
		}
		features := schema.Features(w.Schema, p.Message, p.Values)
		for name, valuesAs := range map[string]string{"protobuf": "protojson", "cbor": "json", "msgpack": "json"} {
			if name == "protobuf" && features["message-depth"] > 100 {
				continue // upb's limit
			}
			ours := reference(t, name, p)
			cmd := exec.Command(python, "testdata/peer.py", name, clitest.File(t, "set", string(descriptors)), string(p.Message.Desc.FullName()))
			cmd.Stdin = bytes.NewReader(ours)
			values, hexed, _ := strings.Cut(string(output(t, cmd)), "\n")
			theirs, err := hex.DecodeString(strings.TrimSpace(hexed))
			if err != nil {
				t.Fatal(err)
			}
			holdsPayload(t, valuesAs, []byte(values), p)
			holdsPayload(t, name, theirs, p)
			// Both write the shortest integers and lengths. Python has no 32-bit float, so kinds.proto differs.
			if !strings.Contains(t.Name(), "kinds") && (len(theirs) != len(ours) || name != "protobuf" && !bytes.Equal(theirs, ours)) {
				t.Errorf("%s: Python wrote %d bytes, which differ from our %d", name, len(theirs), len(ours))
			}
		}
	})
}

func TestFlatcAgreesBothWays(t *testing.T) {
	t.Parallel()
	flatc := testenv.Tool(t, "flatc")
	eachCase(t, func(t *testing.T, w *workload.Workload, p workload.Payload) {
		features := schema.Features(w.Schema, p.Message, p.Values)
		if features["message-depth"] > 60 || features["non-finite"] > 0 {
			return // flatc's JSON stops at 64 levels, and rounds the doubles at the ends of their range
		}
		dir := t.TempDir()
		for name, content := range map[string][]byte{"schema.fbs": []byte(w.Schema.FBS(p.Message)), "ours.bin": reference(t, "flatbuffers", p)} {
			if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		for _, args := range []string{
			"--json --strict-json --raw-binary schema.fbs -- ours.bin",
			"--binary -o theirs schema.fbs ours.json",
		} {
			cmd := exec.Command(flatc, strings.Fields(args)...)
			cmd.Dir = dir
			output(t, cmd)
		}
		holdsPayload(t, "flatbuffers", []byte(readFile(t, filepath.Join(dir, "theirs", "ours.bin"))), p)
	})
}

// A round trip would hide two fields swapped in both directions, so this reads flatc's own view.
func TestFlatcReadsTheValuesByName(t *testing.T) {
	t.Parallel()
	flatc, dir := testenv.Tool(t, "flatc"), t.TempDir()
	args := []string{testenv.Path("testdata", "awkward", "known.proto"), testenv.Path("testdata", "awkward", "known.json")}
	clitest.Run(t, append([]string{"schema", "--out", dir}, args...)...).OK(t)
	encoded := clitest.File(t, "known.bin", encode(t, "flatbuffers", args...))
	output(t, exec.Command(flatc, "--json", "--strict-json", "--raw-binary", "-o", dir, dir+"/schema.fbs", "--", encoded))
	contains(t, strings.Join(strings.Fields(readFile(t, dir+"/known.json")), ""),
		`"label":"wellknown"`, `"seen_at":{"seconds":1714566600,"nanos":250000000}`, `"overrun":{"seconds":-1,"nanos":-500000000}`,
		`"count":0`, `"big_count":9007199254740993`, `"nickname":""`, `"muted":false`, `"digest":[222,173,190,239]`,
		`"aliases":[{"key":"new","value":{"value":"x"}},{"key":"old","value":{}}]`)
}
