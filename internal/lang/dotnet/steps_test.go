package dotnet_test

import (
	"strings"
	"testing"

	"whichwire/internal/lang/dotnet"
	"whichwire/internal/results"
	"whichwire/internal/runner"
)

func TestStepsQuoteTheServer(t *testing.T) {
	today := results.Setup{Format: "json", Coding: results.Uncompressed, ServerLibrary: "System.Text.Json"}
	setup := func(format, library, compression string, level int) results.Setup {
		return results.Setup{Format: format, ServerLibrary: library, Coding: results.Coding{Compression: compression, Level: level}}
	}
	for _, c := range []struct {
		to        results.Setup
		direction string
		want      []string
	}{
		{setup("json", today.ServerLibrary, "gzip", 1), results.Reply, []string{"Add<GzipCompressionProvider>", "app.UseResponseCompression();", "under 900 bytes"}},
		{setup("json", today.ServerLibrary, "gzip", 6), results.Reply, []string{"CompressionLevel = 6 }", "class Provider"}},
		{setup("json", today.ServerLibrary, "br", 5), results.Reply, []string{"Quality = 5 }", "class Provider"}},
		{setup("json", today.ServerLibrary, "br", 5), results.Request, []string{"AddRequestDecompression();\napp.UseRequestDecompression();"}},
		{setup("json", "System.Text.Json-sourcegen", "none", 0), results.Reply, []string{"value, AppJsonContext.Default.Order);"}},
		{setup("json", "Newtonsoft.Json", "none", 0), results.Reply, []string{"new JsonTextWriter(new StreamWriter(bytes)))"}},
		{setup("cbor", "whichwire-cbor", "br", 1), results.Reply, []string{"Write_Order(writer, value);", `ContentType = "application/cbor"`, `Concat(["application/cbor"])`}},
		{setup("cbor", "whichwire-cbor", "none", 0), results.Request, []string{"Read_Order(reader);"}},
	} {
		change := runner.Change{From: today, To: c.to, MediaType: "application/" + c.to.Format, Message: "Order", MinBytes: 900, Direction: c.direction}
		steps := strings.Join(dotnet.Language.Server.Steps(change), "\n\n")
		t.Log("\n" + steps)
		for _, want := range c.want {
			if !strings.Contains(steps, want) {
				t.Errorf("the steps to %v lack %q", c.to, want)
			}
		}
	}
}
