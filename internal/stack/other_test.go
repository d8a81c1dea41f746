package stack_test

import (
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

func TestPHPAndRailsStepsWorkAsPrinted(t *testing.T) {
	t.Parallel()
	compress := stack.Change{Kind: results.Compress, Codings: []results.Coding{{Compression: "gzip", Level: 6}}, MinBytes: 512, MediaType: "application/protobuf+json"}
	minify := stack.Change{Kind: results.Minify, Spaced: true, Escaped: true}
	for name, app := range map[string]struct {
		command []string
		changes []stack.Change
	}{
		"php":   {[]string{"php", "-d", "output_buffering=4096", "-S", "127.0.0.1:$PORT", "index.php"}, []stack.Change{compress, minify}},
		"rails": {[]string{"puma", "--bind", "tcp://127.0.0.1:$PORT"}, []stack.Change{compress}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.Tool(t, app.command[0])
			start := func(dir string) string { return steptest.Start(t, dir, nil, app.command...) }
			before := steptest.Capture(t, start(steptest.Copy(t, "testdata/"+name)))
			dir := steptest.Copy(t, "testdata/"+name)
			for _, change := range app.changes {
				steptest.Paste(t, dir, stack.Find(stack.Server, name).Steps(change)...)
			}
			before.Check(t, start(dir), app.changes...)
		})
	}
}

func TestAnyServerAndEveryClientHasProseForEachChange(t *testing.T) {
	gzip := []results.Coding{{Compression: "gzip", Level: 6}}
	changes := []stack.Change{
		{Kind: results.Compress, Codings: gzip},
		{Kind: results.Compress, Codings: gzip, Upload: true},
		{Kind: results.SwitchLibrary, Library: "fast"},
		{Kind: results.Migrate, Library: "fast", Format: "cbor", MediaType: "application/cbor"},
		{Kind: results.Migrate, Library: "fast", Format: "cbor", MediaType: "application/cbor", Upload: true},
		{Kind: results.Migrate, Library: "fast", Format: "protobuf", Transport: results.GRPC},
	}
	check := func(name string, stepsFor func(stack.Change) []results.Step, more ...stack.Change) {
		for _, change := range append(more, changes...) {
			steps := stepsFor(change)
			if len(steps) == 0 {
				t.Fatalf("%s has no step for %+v", name, change)
			}
			if last := steps[len(steps)-1]; last.Text == "" || last.Check == "" || last.Undo == "" || last.Untested != (last.Code == "") {
				t.Errorf("%s, for %+v: %+v", name, change, last)
			}
		}
	}
	revalidate := stack.Change{Kind: results.Revalidate}
	for _, name := range []string{"other", "php", "rails"} {
		check(name, stack.Find(stack.Server, name).Steps, revalidate, stack.Change{Kind: results.Minify}, stack.Change{Kind: results.Compress})
	}
	for _, client := range stack.Clients {
		check(client.Title, client.Steps)
		if needsStep := client.Steps(revalidate) != nil; needsStep == client.Caches {
			t.Errorf("%s: Caches is %v, and its steps are %v", client.Title, client.Caches, client.Steps(revalidate))
		}
	}
}
