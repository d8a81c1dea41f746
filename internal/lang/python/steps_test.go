package python_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang/python"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
	sources "whichwire/runners/python"
)

// plainApp is an app as FastAPI's tutorial writes it, once its routes call what the steps define.
const plainApp = `import json, os, socket, sys, threading
import uvicorn
from fastapi import FastAPI, Request

app = FastAPI()
STEPS

@app.post("/echo")
async def echo(request: Request):
    return reply(request, await read(request))

threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0))).start()
listener = socket.create_server(("127.0.0.1", 0))
print(f"ready http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
`

func change(name, library, direction string) runner.Change {
	f, _ := format.Named(name)
	return runner.Change{
		From:      results.Setup{Format: format.JSON, ServerLibrary: python.Language.Server.Standard, Coding: results.Uncompressed},
		To:        results.Setup{Format: name, ServerLibrary: library, Coding: results.Coding{Compression: "gzip", Level: 1}},
		MediaType: f.MediaType, Message: "Account", Direction: direction,
	}
}

func TestEveryLibraryHasSteps(t *testing.T) {
	for _, c := range []struct{ format, library, want string }{
		{format.JSON, "pydantic", "response_model"},
		{format.JSON, "json", "json.JSONEncoder("},
		{format.JSON, "orjson", "encode = orjson.dumps"},
		{format.JSON, "msgspec-json", "msgspec.json.Encoder()"},
		{format.MessagePack, "msgspec-msgpack", "msgspec.msgpack.Encoder()"},
		{format.Protobuf, "protobuf", "Account(**value).SerializeToString()"},
		{format.FlatBuffers, "flatbuffers", "builder.Finish("},
	} {
		if steps := python.Language.Server.Steps(change(c.format, c.library, results.Reply)); !strings.Contains(steps[0], c.want) {
			t.Errorf("the step to %s lacks %q:\n%s", c.library, c.want, steps[0])
		}
	}
}

func TestStepsPasteIntoAPlainApp(t *testing.T) {
	testenv.Tool(t, "python3")
	steps := python.Language.Server.Steps
	app := startApp(t, slices.Concat(steps(change(format.CBOR, "cbor2", results.Reply)), steps(change(format.CBOR, "cbor2", results.Request))))
	account := servertest.Load(t, "bank").Payloads[0]
	gzip, _ := compress.Named("gzip")
	for _, name := range []string{format.CBOR, format.JSON} {
		f, _ := format.Named(name)
		body, err := f.Encode(account.Message, account.Values[0])
		must(t, err)
		body, err = gzip.Compress(nil, body)
		must(t, err)
		reply := app.Do(t, http.MethodPost, "/echo", body, "Content-Type", f.MediaType, "Content-Encoding", "gzip", "Accept", f.MediaType, "Accept-Encoding", "gzip")
		if reply.Header.Get("Content-Type") != f.MediaType || reply.Header.Get("Content-Encoding") != "gzip" {
			t.Fatalf("%s with %v, want %s and gzip", reply.Status, reply.Header, f.MediaType)
		}
		body, err = gzip.Decompress(nil, reply.Bytes, 0)
		must(t, err)
		got, err := f.Decode(account.Message, body)
		must(t, err)
		must(t, schema.Diff(account.Message, account.Values[0], got))
	}
}

// startApp pastes the steps' code in, and runs the app on the server's own FastAPI and cbor2.
func startApp(t *testing.T, steps []string) *servertest.Service {
	framework, err := python.InstallTool(t.Context(), strings.Fields(sources.ServerRequirements), nil)
	must(t, err)
	ours, err := server.Build(t.Context(), servertest.Load(t, "beers"), server.Options{Language: python.Language.Name})
	must(t, err)
	manifest, err := os.ReadFile(filepath.Join(ours.Source, "build.json"))
	must(t, err)
	var libraries map[string]struct{ Folder string }
	must(t, json.Unmarshal(manifest, &libraries))

	var code string
	for _, step := range steps {
		_, lines, _ := strings.Cut(step, "\n")
		code += lines + "\n"
	}
	session, err := (&runner.Program{
		Command: []string{framework.Interpreter, "-S", "-c", strings.Replace(plainApp, "STEPS", code, 1)},
		Env:     []string{"PYTHONPATH=" + framework.Folder + string(os.PathListSeparator) + libraries["cbor2"].Folder},
	}).Start(t.Context())
	must(t, err)
	t.Cleanup(session.Close)
	url, err := session.Ready(time.Minute)
	must(t, err)
	return &servertest.Service{Process: &server.Process{Info: server.Info{URL: url}}, Client: http.DefaultClient}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
