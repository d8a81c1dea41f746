// Package js_test compares the Node.js runner with a hand-written loop, and the browser's with a hand-written page.
//
//	go test ./benchmarks/js -run '^$' -bench . -benchtime 1x
package js_test

import (
	"path/filepath"
	"testing"

	"whichwire/benchmarks/beside"
	"whichwire/internal/lang/browser"
	"whichwire/internal/lang/js"
	"whichwire/internal/runner"
	"whichwire/internal/testkit/testenv"
	sources "whichwire/runners/js"
)

var bankProto = testenv.Path("examples", "bank", "bank.proto")

func BenchmarkAgainstAHandWrittenLoop(b *testing.B) {
	node, modules := installProtobufJS(b)
	compare(b, js.Language, func(library, operation, payloadFile string) (env, argv []string) {
		return []string{"NODE_PATH=" + modules}, []string{node, "loop.cjs", library, operation, payloadFile, bankProto, "Account"}
	})
}

func BenchmarkAgainstAHandWrittenPage(b *testing.B) {
	chromium := testenv.Tool(b, "chromium")
	node, modules := installProtobufJS(b)
	compare(b, browser.Language, func(library, operation, payloadFile string) (env, argv []string) {
		return nil, []string{node, filepath.Join("page", "serve.cjs"), chromium, library, operation, payloadFile, bankProto, modules}
	})
}

func compare(b *testing.B, language runner.Language, byHand func(library, operation, payloadFile string) (env, argv []string)) {
	for _, library := range []string{"JSON", "protobufjs"} {
		b.Run(library, beside.Comparison{
			Language: language, Library: library, Example: "bank", Payload: "account/1", Launches: 3, Tolerance: 0.10,
			Outside: func(_ *runner.Program, operation, payloadFile string) (env, argv []string) {
				return byHand(library, operation, payloadFile)
			},
		}.Run)
	}
}

func installProtobufJS(b *testing.B) (node, modules string) {
	testenv.Tool(b, "npm")
	n, err := js.FindNode(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	folder, err := n.Install(b.Context(), sources.Packages, "libraries/protobufjs/adapter.js", nil)
	if err != nil {
		b.Fatal(err)
	}
	return n.Path, filepath.Join(folder, "node_modules")
}
