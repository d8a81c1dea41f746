package js_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"whichwire/benchmarks/beside"
	"whichwire/internal/lang/js"
	"whichwire/internal/runner"
	"whichwire/internal/testkit/testenv"
)

func BenchmarkAgainstAHandWrittenLoop(b *testing.B) {
	node := testenv.Tool(b, "node")
	for _, library := range []string{"JSON", "protobufjs"} {
		b.Run(library, beside.Comparison{
			Language: js.Language, Library: library, Example: "bank", Payload: "account/1", Launches: 3, Tolerance: 0.10,
			Outside: func(program *runner.Program, operation, payloadFile string) (env, argv []string) {
				var build struct{ Folders map[string]string }
				manifest, _ := os.ReadFile(filepath.Join(program.Source, "build.json"))
				if err := json.Unmarshal(manifest, &build); err != nil {
					panic(err)
				}
				return []string{"NODE_PATH=" + filepath.Join(build.Folders[library], "node_modules")},
					[]string{node, "loop.cjs", library, operation, payloadFile, testenv.Path("examples", "bank", "bank.proto"), "Account"}
			},
		}.Run)
	}
}
