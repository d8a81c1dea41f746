package jvm_test

import (
	"strings"
	"testing"

	"whichwire/internal/lang/jvm"
	"whichwire/internal/results"
	"whichwire/internal/runner"
)

func TestStepsQuoteTheServer(t *testing.T) {
	today := results.Setup{Format: "json", Coding: results.Uncompressed, ServerLibrary: jvm.Language.Server.Standard}
	setup := func(format, library, compression string) results.Setup {
		return results.Setup{Format: format, ServerLibrary: library, Coding: results.Coding{Compression: compression}}
	}
	for _, c := range []struct {
		to        results.Setup
		direction string
		want      []string
	}{
		{setup("json", today.ServerLibrary, "gzip"), results.Reply, []string{"enabled=true", "mime-types=application/json\n", "size=900B"}},
		{setup("json", today.ServerLibrary, "gzip"), results.Request, []string{"new GZIPInputStream(request.getInputStream())"}},
		{setup("json", "jackson-json", "none"), results.Reply, []string{"jackson-databind:2.", "USE_FAST_DOUBLE_WRITER"}},
		{setup("json", "gson", "none"), results.Reply, []string{"disableHtmlEscaping"}},
		{setup("cbor", "jackson-cbor", "none"), results.Reply, []string{"new CBORMapper()", `valueOf("application/cbor")`}},
		{setup("msgpack", "jackson-msgpack", "none"), results.Request, []string{"new MessagePackMapper()", `consumes = "application/msgpack"`}},
		{setup("protobuf", "protobuf-java", "gzip"), results.Reply, []string{"byte[] bytes = message.toByteArray();", "mime-types=application/json,application/protobuf"}},
		{setup("protobuf", "protobuf-java", "none"), results.Request, []string{"var value = Order.parseFrom(bytes);"}},
		{setup("flatbuffers", "flatbuffers-java", "none"), results.Reply, []string{"builder.finish(pack(builder, value));", ".body(bytes);"}},
		{setup("flatbuffers", "flatbuffers-java", "none"), results.Request, []string{"Order.getRootAsOrder(ByteBuffer.wrap(bytes));"}},
	} {
		change := runner.Change{From: today, To: c.to, MediaType: "application/" + c.to.Format, Message: "Order", MinBytes: 900, Direction: c.direction}
		steps := strings.Join(jvm.Language.Server.Steps(change), "\n\n")
		t.Log("\n" + steps)
		for _, want := range c.want {
			if !strings.Contains(steps, want) {
				t.Errorf("the steps to %v lack %q", c.to, want)
			}
		}
	}
}
