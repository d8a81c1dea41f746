package frameworks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang/python"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

// pythonWith starts an app with a module of the test apps' packages.
func pythonWith(t *testing.T, module string, args ...string) starter {
	testenv.Tool(t, "python3")
	t.Parallel()
	requirements, err := os.ReadFile("testdata/requirements.txt")
	if err != nil {
		t.Fatal(err)
	}
	tool, err := python.InstallTool(t.Context(), strings.Fields(string(requirements)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(t *testing.T, dir string, env []string, steps []results.Step) string {
		// The steps say in prose which of their functions to import.
		var imports []string
		for _, step := range steps {
			if _, rest, found := strings.Cut(step.Text, "`from "); found {
				line, _, _ := strings.Cut(rest, "`")
				imports = append(imports, "from "+line)
			}
			if strings.Contains(step.Text, "In `binary_encoder.py`, write") {
				if err := os.Rename(filepath.Join(dir, "own_encoder.py"), filepath.Join(dir, "binary_encoder.py")); err != nil {
					t.Fatal(err)
				}
			}
		}
		if len(imports) > 0 {
			steptest.Paste(t, dir, results.Step{Text: "with the imports", File: "main.py", Code: strings.Join(imports, "\n")})
		}
		return steptest.Start(t, dir, env, tool.Module(module, args...)...)
	}
}

func uvicorn(t *testing.T) starter {
	return pythonWith(t, "uvicorn", "main:app", "--port", "$PORT", "--log-level", "warning")
}

func TestFastAPI(t *testing.T) {
	cbor := migrate(format.CBOR, "cbor2")
	run(t, "fastapi", "testdata/fastapi", uvicorn(t),
		trial{name: "settings", changes: []stack.Change{minify, revalidate, offer("gzip:1"), gzipUpload}},
		trial{name: "orjson and CBOR", env: compresses, changes: []stack.Change{
			switchTo("orjson"), revalidate, cbor, uploading(cbor), compressing(cbor, replacing(offer("zstd:1", "br:5", "gzip:6"))),
		}},
		trial{name: "json and Protobuf", changes: []stack.Change{switchTo("json"), migrate(format.Protobuf, "protobuf")}},
	)
}

func TestASGI(t *testing.T) {
	run(t, "asgi", "testdata/asgi", uvicorn(t),
		trial{name: "settings", changes: []stack.Change{minify, revalidate, offer("br:4", "gzip:6"), gzipUpload}})
}

func TestDjango(t *testing.T) {
	run(t, "django", "testdata/django", pythonWith(t, "django", "runserver", "$PORT", "--noreload", "--settings", "settings"),
		trial{name: "settings", changes: []stack.Change{minify, revalidate, offer("gzip:6")}})
}
