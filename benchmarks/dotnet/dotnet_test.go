package dotnet_test

import (
	"os"
	"path/filepath"
	"testing"

	"whichwire/benchmarks/beside"
	"whichwire/internal/lang/dotnet"
	"whichwire/internal/runner"
	"whichwire/internal/testkit/testenv"
)

func BenchmarkAgainstAHandWrittenLoop(b *testing.B) {
	host := testenv.Tool(b, "dotnet")
	files := runner.Files{}
	if err := files.AddFS("", os.DirFS("loop")); err != nil {
		b.Fatal(err)
	}
	dir, err := runner.Cached(b.Context(), "dotnet/loop-"+files.Key(), files, func(dir string) error {
		return dotnet.Compile(b.Context(), dir)
	})
	if err != nil {
		b.Fatal(err)
	}
	b.Run("System.Text.Json", beside.Comparison{
		Language: dotnet.Language, Library: "System.Text.Json", Example: "bank", Payload: "account/1", Launches: 2, Tolerance: 0.10,
		Outside: func(_ *runner.Program, operation, payloadFile string) (env, argv []string) {
			return nil, []string{host, filepath.Join(dir, "out", "Loop.dll"), operation, payloadFile}
		},
	}.Run)
}
