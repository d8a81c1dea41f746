// Package frameworks_test applies the steps of the Go, JavaScript and Python frameworks to an app of each.
package frameworks_test

import (
	"math"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/testkit/steptest"
)

// trial is changes that are made together, since starting an app is what takes the time.
type trial struct {
	name    string
	changes []stack.Change
	// env is the app's. With COMPRESSES it has compression of its own before the steps.
	env []string
}

var (
	minify     = stack.Change{Kind: results.Minify, Spaced: true, Escaped: true}
	revalidate = stack.Change{Kind: results.Revalidate}
	gzipUpload = stack.Change{Kind: results.Compress, Upload: true, Codings: []results.Coding{{Compression: "gzip", Level: 6}}}
	compresses = []string{"COMPRESSES=1"}
)

// offer is a compress change, to codings as the flags spell them.
func offer(codings ...string) stack.Change {
	change := stack.Change{Kind: results.Compress, MinBytes: 400}
	for _, text := range codings {
		name, level, library, _ := compress.Parse(text)
		change.Codings = append(change.Codings, results.Coding{Compression: name, Level: level, Compressor: library})
	}
	return change
}

func replacing(change stack.Change) stack.Change {
	change.Compresses = true
	return change
}

func migrate(name, library string) stack.Change {
	f, _ := format.Named(name)
	return stack.Change{Kind: results.Migrate, Format: name, MediaType: f.MediaType, Library: library, Message: "User"}
}

// compressing has a compress change take in a migration's media type.
func compressing(migration, change stack.Change) stack.Change {
	change.Format, change.MediaType = migration.Format, migration.MediaType
	return change
}

func uploading(change stack.Change) stack.Change {
	change.Upload = true
	return change
}

func switchTo(library string) stack.Change {
	return stack.Change{Kind: results.SwitchLibrary, Library: library}
}

// starter starts the app in dir, which has had the steps pasted in.
type starter func(t *testing.T, dir string, env []string, steps []results.Step) (url string)

func run(t *testing.T, hopName, app string, start starter, trials ...trial) {
	hop := stack.Find(stack.Server, hopName)
	before := steptest.Capture(t, start(t, steptest.Copy(t, app), nil, nil))
	for _, trial := range trials {
		t.Run(trial.name, func(t *testing.T) {
			t.Parallel()
			dir := steptest.Copy(t, app)
			var all []results.Step
			for _, change := range trial.changes {
				steps := hop.Steps(change)
				steptest.Paste(t, dir, steps...)
				if last := steps[len(steps)-1]; last.Check == "" || last.Undo == "" || last.Untested {
					t.Errorf("the last step of %s is %+v", change.Kind, last)
				}
				all = append(all, steps...)
			}
			url := start(t, dir, trial.env, all)
			before.Check(t, url, trial.changes...)
			for _, change := range trial.changes {
				if change.Kind == results.Compress && !change.Upload {
					checkSizes(t, url, hopName, change.Codings)
				}
			}
		})
	}
}

// checkSizes holds the app to the size that is predicted for each coding, and so to its level.
func checkSizes(t *testing.T, url, hopName string, codings []results.Coding) {
	for _, coding := range codings {
		reply := steptest.Get(t, url+"/users", "Accept-Encoding", coding.Compression)
		compressor, _ := compress.Named(coding.Compression)
		predicted, _ := compressor.With(coding.Level, coding.Compressor).Compress(nil, reply.Content)
		// Other runtimes have other builds of each compressor, and Django pads a reply.
		allowed := map[string]float64{"net/http": 0, "django": 0.1*float64(len(predicted)) + 100}
		slack, listed := allowed[hopName]
		if !listed {
			slack = 0.1 * float64(len(predicted))
		}
		if math.Abs(float64(reply.WireBytes-len(predicted))) > slack {
			t.Errorf("%s gives %d bytes, not %d", coding, reply.WireBytes, len(predicted))
		}
	}
}

func TestAChangeWithNoTestedCodeIsMarkedAsProse(t *testing.T) {
	overGRPC := migrate(format.Protobuf, "protobuf-go")
	overGRPC.Transport = results.GRPC
	for _, name := range []string{"net/http", "express", "fastapi", "asgi", "django"} {
		for _, change := range []stack.Change{migrate(format.FlatBuffers, "flatbuffers"), uploading(migrate(format.Protobuf, "")), overGRPC, offer()} {
			steps := stack.Find(stack.Server, name).Steps(change)
			if len(steps) != 1 || !steps[0].Untested || steps[0].Code != "" {
				t.Errorf("%s has %+v for %+v", name, steps, change)
			}
		}
	}
}
