package js_test

import (
	"testing"

	"whichwire/internal/lang/js"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
)

func TestConformance(t *testing.T) {
	testenv.Slow(t)
	conformance.Run(t, js.Language)
}

func TestFetch(t *testing.T) {
	testenv.Slow(t)
	conformance.Fetch(t, js.Language)
}

func TestServer(t *testing.T) {
	testenv.Slow(t)
	servertest.Run(t, js.Language.Name)
}

func TestServerKeepsWholeNumbersBeyond32Bits(t *testing.T) {
	t.Parallel()
	edges := clitest.File(t, "edges.json", `{"n": [4294967295, 4294967296, -2147483648, -2147483649, 9007199254740991], "x": [0.5, 4294967296]}`)
	for _, input := range []string{testenv.Path("testdata", "cases", "large_ints.json"), edges} {
		w := servertest.Load(t, input)
		p := w.Serve(w.Payloads[0])
		s := servertest.Start(t, w, server.Options{Language: js.Language.Name})
		for _, f := range s.Formats() {
			s.Expect(t, p.Paths[0], f, p.Message, p.Values[0])
		}
	}
}
