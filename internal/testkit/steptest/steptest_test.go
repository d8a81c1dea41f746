package steptest_test

import (
	"os"
	"path/filepath"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/steptest"
)

func TestCodeGoesWhereTheTextSays(t *testing.T) {
	app := clitest.File(t, "app.js", "// paste: before your routes\nroutes\n// replace: in place of the parser\nold\n// end of replace\n")
	steptest.Paste(t, filepath.Dir(app),
		results.Step{Text: "Before your routes, add this.", File: "app.js", Code: "first"},
		results.Step{Text: "Put this in place of the parser.", File: "app.js", Code: "new"})
	const want = "first\n// paste: before your routes\nroutes\n// replace: in place of the parser\nnew\n// end of replace\n"
	if got, _ := os.ReadFile(app); string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

type witness struct {
	*testing.T
	failed bool
}

func (w *witness) Errorf(string, ...any) { w.failed = true }

func TestAChangeThatWasNotMadeFails(t *testing.T) {
	url := steptest.Upstream(t)
	before := steptest.Capture(t, url)
	before.Check(t, url, stack.Change{Kind: results.Minify, Spaced: true, Escaped: true})
	gzip := []results.Coding{{Compression: "gzip"}}
	for _, change := range []stack.Change{
		{Kind: results.Compress, Codings: gzip}, {Kind: results.Compress, Codings: gzip, Upload: true},
		{Kind: results.Revalidate}, {Kind: results.Migrate, MediaType: "application/cbor"},
	} {
		w := &witness{T: t}
		if before.Check(w, url, change); !w.failed {
			t.Errorf("%+v passes on an app that lacks it", change)
		}
	}
}
