package python_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"whichwire/benchmarks/beside"
	"whichwire/internal/lang/python"
	"whichwire/internal/runner"
	"whichwire/internal/testkit/testenv"
)

func BenchmarkAgainstTimeit(b *testing.B) {
	interpreter := testenv.Tool(b, "python3")
	for _, library := range []string{"orjson", "protobuf"} {
		b.Run(library, beside.Comparison{
			Language: python.Language, Library: library, Example: "bank", Payload: "account/1", Launches: 3, Tolerance: 0.10,
			Outside: func(program *runner.Program, operation, payloadFile string) (env, argv []string) {
				var build map[string]struct{ Folder string }
				manifest, _ := os.ReadFile(filepath.Join(program.Source, "build.json"))
				if err := json.Unmarshal(manifest, &build); err != nil {
					panic(err)
				}
				descriptors := filepath.Join(program.Source, "generated", "descriptors.binpb")
				return []string{"PYTHONPATH=" + build[library].Folder},
					[]string{interpreter, "-S", "with_timeit.py", library, operation, payloadFile, descriptors}
			},
		}.Run)
	}
}
