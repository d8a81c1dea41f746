package protojson

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"whichwire/runners/go/codec"
)

func TestOutputHasNoSpaces(t *testing.T) {
	list, _ := structpb.NewList([]any{1, 2})
	if got, err := Library.Open(&codec.Message{}).Encode(nil, list); string(got) != "[1,2]" {
		t.Errorf("got %q, %v", got, err)
	}
}

// The library decides by a hash of the binary's size and bytes, so each longer copy is another build to it.
func TestEveryBuildWritesTheSame(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is sure to run a binary with bytes added")
	}
	self, _ := os.Executable()
	binary, err := os.ReadFile(self)
	if err != nil {
		t.Fatal(err)
	}
	for range 8 {
		binary = append(binary, 0)
		path := filepath.Join(t.TempDir(), filepath.Base(self))
		if err := os.WriteFile(path, binary, 0o700); err != nil {
			t.Fatal(err)
		}
		if out, err := exec.CommandContext(t.Context(), path, "-test.v", "-test.run=NoSpaces").Output(); err != nil || !strings.Contains(string(out), "--- PASS") {
			t.Fatalf("%v: %s", err, out)
		}
	}
}
