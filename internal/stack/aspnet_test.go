package stack_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang/dotnet"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

// startASPNet builds and starts the test app, with the changes' steps and then the team's own.
func startASPNet(t *testing.T, changes []stack.Change, own ...results.Step) (url string) {
	t.Helper()
	dir := steptest.Copy(t, "testdata/aspnet")
	for _, change := range changes {
		steptest.Paste(t, dir, stack.Find(stack.Server, "aspnet").Steps(change)...)
	}
	for _, step := range own {
		steptest.Paste(t, dir, step)
	}
	if err := dotnet.Compile(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	return steptest.Start(t, dir, []string{"DOTNET_EnableDiagnostics=0"}, "dotnet", "out/Users.dll", "--Logging:LogLevel:Default=Warning", "--urls", "http://127.0.0.1:$PORT")
}

func TestASPNetSteps(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	testenv.Tool(t, "dotnet")
	before := steptest.Capture(t, startASPNet(t, nil))

	t.Run("every kind together", func(t *testing.T) {
		codings := []results.Coding{{Compression: "br", Level: 4}, {Compression: "gzip", Level: 6}}
		changes := []stack.Change{
			{Kind: results.Revalidate},
			{Kind: results.Minify, Spaced: true, Escaped: true},
			{Kind: results.Compress, Codings: codings, MinBytes: 500, Format: format.CBOR, MediaType: "application/cbor"},
			{Kind: results.Compress, Codings: codings[1:], Upload: true},
			{Kind: results.SwitchLibrary, Library: "System.Text.Json-sourcegen", Message: "shop.v1.User"},
			{Kind: results.Migrate, Library: "whichwire-cbor", Format: format.CBOR, MediaType: "application/cbor"},
		}
		url := startASPNet(t, changes, results.Step{
			Text: "each route that returns it", File: "Program.cs",
			Code: "list.AlsoBinary<List<User>>(Cbor.Encode);\ncontrollers.AlsoBinary<User>(Cbor.Encode);",
		})
		before.Check(t, url, changes...)
		fromController := steptest.Get(t, url+"/users/1", "Accept", "application/cbor")
		if got := fromController.Header.Get("Content-Type"); got != "application/cbor" {
			t.Errorf("a controller answers with %s", got)
		}
		if got := steptest.Get(t, url+"/users/1").Content; bytes.Contains(got, []byte("\n")) {
			t.Errorf("a controller still sends %s", got)
		}
	})

	t.Run("compression alone in place of the old", func(t *testing.T) {
		change := stack.Change{Kind: results.Compress, Codings: []results.Coding{{Compression: "gzip", Level: 9}}, MinBytes: 500, Compresses: true}
		url := startASPNet(t, []stack.Change{change})
		before.Check(t, url, change)
		reply := steptest.Get(t, url+"/users", "Accept-Encoding", "gzip")
		coding, _ := compress.Named("gzip")
		// The default level of 1 sends over a third more than 6 does.
		if usual, _ := coding.Compress(nil, reply.Content); reply.WireBytes > len(usual)*11/10 {
			t.Errorf("%d bytes are sent, where level 6 gives %d", reply.WireBytes, len(usual))
		}
	})
}

// The built-in servers measure the very code that the steps print.
func TestServersHashAsTheStepsDo(t *testing.T) {
	for step, server := range map[string]string{
		"steps/aspnet/ETags.cs":   testenv.Path("runners", "dotnet", "Server", "ETags.cs"),
		"steps/spring/ETags.java": testenv.Path("runners", "jvm", "spring", "ETags.java"),
	} {
		printed, err := os.ReadFile(step)
		if err != nil {
			t.Fatal(err)
		}
		if measured, _ := os.ReadFile(server); !strings.HasSuffix(string(measured), string(printed)) {
			t.Errorf("%s differs from %s", server, step)
		}
	}
}
