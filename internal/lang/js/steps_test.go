package js_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang/js"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
	sources "whichwire/runners/js"
)

// plainApp is an app as Express's guide writes it. The steps go where it says STEPS.
const plainApp = `import { readFileSync } from "node:fs";
import express from "express";

const app = express();
const account = JSON.parse(readFileSync("account.json", "utf8"));
STEPS
app.get("/account", (req, res) => res.json(account));
app.post("/account", (req, res) => res.json(req.body));
const server = app.listen(0, "127.0.0.1", () => console.log("ready http://127.0.0.1:" + server.address().port));
process.stdin.resume().on("end", () => process.exit());
`

var today = results.Setup{Format: format.JSON, ServerLibrary: "JSON", Coding: results.Uncompressed}

func TestStepsPasteIntoAPlainApp(t *testing.T) {
	testenv.Tool(t, "npm")
	w := servertest.Load(t, "bank")
	account := w.Payloads[0]
	gzip, br := results.Coding{Compression: "gzip", Level: 1}, results.Coding{Compression: "br", Level: 5}
	for _, to := range []results.Setup{
		{Format: format.JSON, ServerLibrary: "JSON", Coding: gzip},
		{Format: format.JSON, ServerLibrary: "JSON", Coding: br},
		{Format: format.Protobuf, ServerLibrary: "protobufjs", Coding: gzip},
		{Format: format.CBOR, ServerLibrary: "cbor-x", Coding: br},
		{Format: format.MessagePack, ServerLibrary: "msgpackr", Coding: results.Uncompressed},
	} {
		t.Run(fmt.Sprint(to.Format, "+", to.Coding), func(t *testing.T) {
			f, _ := format.Named(to.Format)
			url := startApp(t, w, runner.Change{From: today, To: to, MediaType: f.MediaType, Message: "Account", Direction: results.Reply})
			header, body := send(t, http.MethodGet, url, nil, http.Header{"Accept": {f.MediaType}, "Accept-Encoding": {"gzip, deflate, br, zstd"}})
			if got := header.Get("Content-Type"); !strings.HasPrefix(got, f.MediaType) {
				t.Errorf("Content-Type is %q, want %s", got, f.MediaType)
			}
			if got, want := header.Get("Content-Encoding"), strings.TrimPrefix(to.Compression, "none"); got != want {
				t.Fatalf("Content-Encoding is %q, want %q", got, want)
			}
			if to.Coding == gzip && body[8] != 4 {
				t.Errorf("the gzip header's flags are %d, not those of the fastest level", body[8])
			}
			compressor, _ := compress.Named(to.Compression)
			body, err := compressor.Decompress(nil, body, 0)
			must(t, err)
			expect(t, f, account, body)

			_, body = send(t, http.MethodGet, url, nil, nil)
			expect(t, format.All[0], account, body)
		})
	}

	t.Run("least size", func(t *testing.T) {
		url := startApp(t, w, runner.Change{From: today, To: results.Setup{Format: format.JSON, ServerLibrary: "JSON", Coding: gzip}, MinBytes: 1 << 20})
		if header, _ := send(t, http.MethodGet, url, nil, http.Header{"Accept-Encoding": {"gzip"}}); header.Get("Content-Encoding") != "" {
			t.Error("a reply below the least size was compressed")
		}
	})

	t.Run("upload", func(t *testing.T) {
		to := results.Setup{Format: format.Protobuf, ServerLibrary: "protobufjs", Coding: gzip}
		protobuf, _ := format.Named(format.Protobuf)
		url := startApp(t, w, runner.Change{From: today, To: to, MediaType: protobuf.MediaType, Message: "Account", Direction: results.Request})
		compressor, _ := compress.Named("gzip")
		for _, f := range []format.Format{format.All[0], protobuf} {
			body, err := f.Encode(account.Message, account.Values[0])
			must(t, err)
			body, err = compressor.Compress(nil, body)
			must(t, err)
			_, echo := send(t, http.MethodPost, url, body, http.Header{"Content-Type": {f.MediaType}, "Content-Encoding": {"gzip"}})
			expect(t, format.All[0], account, echo)
		}
	})
}

// startApp follows the steps as a user would, and returns the URL of the account.
func startApp(t *testing.T, w *workload.Workload, change runner.Change) string {
	n, err := js.FindNode(t.Context())
	must(t, err)
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "node_modules"), 0o755))
	library := change.To.ServerLibrary
	for name, module := range map[string]string{"express": "express/app.js", "compression": "express/app.js", library: "libraries/" + library + "/adapter.js"} {
		folder, err := n.Install(t.Context(), sources.Packages, module, nil)
		must(t, err)
		must(t, os.Symlink(filepath.Join(folder, "node_modules", name), filepath.Join(dir, "node_modules", name)))
	}
	var code string
	for _, step := range js.Language.Server.Steps(change) {
		t.Log(step)
		_, lines, _ := strings.Cut(step, "\n")
		code += lines + "\n"
	}
	app := plainApp
	if strings.Contains(code, "function reply(") {
		app = strings.Replace(app, "res.json(account)", "reply(req, res, account)", 1)
	}
	data, err := format.All[0].Encode(w.Payloads[0].Message, w.Payloads[0].Values[0])
	must(t, err)
	proto, err := os.ReadFile(testenv.Path("examples", "bank", "bank.proto"))
	must(t, err)
	must(t, runner.Files{"app.mjs": []byte(strings.Replace(app, "STEPS", code, 1)), "account.json": data, "schema.proto": proto}.Write(dir))

	session, err := (&runner.Program{Command: []string{n.Path, "app.mjs"}, Dir: dir}).Start(t.Context())
	must(t, err)
	t.Cleanup(session.Close)
	url, err := session.Ready(time.Minute)
	must(t, err)
	return url + "/account"
}

func send(t *testing.T, method, url string, body []byte, header http.Header) (http.Header, []byte) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(body))
	must(t, err)
	if header != nil {
		request.Header = header
	}
	reply, err := (&http.Client{Transport: &http.Transport{DisableCompression: true, DisableKeepAlives: true}}).Do(request)
	must(t, err)
	defer func() { _ = reply.Body.Close() }()
	body, err = io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK {
		t.Fatalf("status %d, %v: %.500s", reply.StatusCode, err, body)
	}
	return reply.Header, body
}

func expect(t *testing.T, f format.Format, payload workload.Payload, body []byte) {
	t.Helper()
	got, err := f.Decode(payload.Message, body)
	must(t, err)
	must(t, schema.Diff(payload.Message, payload.Values[0], got))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
