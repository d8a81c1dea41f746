package stack

import (
	"fmt"
	"strconv"

	"github.com/klauspost/compress/zstd"

	"whichwire/internal/format"
	"whichwire/internal/results"
)

var netHTTP = Hop{
	Name: "net/http", Title: "net/http", Language: "go", OwnCodec: true,
	Compressors: []Compressor{
		{Compression: "gzip", Library: "klauspost", Levels: []int{5, 1, 3, 6, 7, 9}},
		{Compression: "zstd", Levels: []int{1, 3, 7}},
	},
	Withheld: map[string]string{
		"vmihailenco-msgpack": "it ignores a type's MarshalJSON, so fields that are hidden that way would be sent",
	},
	Steps: framework{goCompress, goCompressUploads, goMinify, goRevalidate, goSwitchLibrary, goMigrate}.steps,
}

const gzhttpModule = "github.com/klauspost/compress@v1.21.0"

// goFile is the step that adds a source file. The sample isn't in package main, which would need a main function.
func goFile(name, source, module, notes string, swaps ...string) results.Step {
	step := results.Step{
		Text: "Save this as `" + name + "` in your server's package." + notes,
		File: name, Code: code("nethttp/"+source, append(swaps, "package api", "package main")...),
	}
	if module != "" {
		step.Install = "go get " + module
	}
	return step
}

func goLines(text, lines, check, undo string) results.Step {
	return results.Step{Text: text, File: "main.go", Code: lines, Check: check, Undo: undo}
}

func goCompress(change Change) []results.Step {
	swaps := []string{"1024", leastLength(change), "CompressionLevel(5)", "CompressionLevel(" + change.levelOf("gzip") + ")"}
	if level, err := strconv.Atoi(change.levelOf("zstd")); err == nil {
		// gzhttp counts the library's four speeds, not zstd's levels.
		swaps = append(swaps, "EnableZstd(false)", fmt.Sprintf("ZstdCompressionLevel(%d)", zstd.EncoderLevelFromZstd(level)))
	}
	if change.Compresses {
		swaps = append(swaps, ` && !strings.HasPrefix(contentType, "text/html")`, "")
	}
	place, undo := placeOf(change, "outside your other middleware")
	return []results.Step{
		goFile("compress.go", "compress.go", gzhttpModule, secretsNote("secretPaths")+pagesNote(change), swaps...),
		goLines("Wrap the handler that your server gets, "+place+".", "handler = WithCompression(handler)", encodingCheck(change), undo),
	}
}

func goCompressUploads(Change) []results.Step {
	return []results.Step{
		goFile("uploads.go", "uploads.go", gzhttpModule, " Lower its limit to the largest body that you expect."),
		goLines("Wrap the handler that your server gets, outside your other middleware.", "handler = WithCompressedUploads(handler)", gzipUploadCheck, undoUploads),
	}
}

func goMinify(change Change) []results.Step {
	text, lines := "Put this in place of the lines that encode a JSON reply, with their SetIndent or MarshalIndent.", "return json.NewEncoder(w).Encode(value)"
	if change.Escaped {
		text += " Keep the escapes of `<`, `>` and `&` in any JSON that you put inside HTML."
		lines = "encoder := json.NewEncoder(w)\nencoder.SetEscapeHTML(false)\nreturn encoder.Encode(value)"
	}
	return []results.Step{goLines(text, lines, minifiedCheck, "Put the old lines back.")}
}

func goRevalidate(Change) []results.Step {
	return []results.Step{
		goFile("etags.go", "etags.go", "", " It tags replies whose handler sets the Content-Type."+privateNote),
		goLines("Wrap your router, inside any compression.", "handler = WithETags(handler)", notModified, undoAdded),
	}
}

// goJSONLibraries has each library's folder of steps, and its module.
var goJSONLibraries = map[string][2]string{
	"goccy":   {"goccy", "github.com/goccy/go-json"},
	"sonic":   {"sonic", "github.com/bytedance/sonic"},
	"json-v2": {"jsonv2", "github.com/go-json-experiment/json"},
}

func goSwitchLibrary(change Change) []results.Step {
	library, known := goJSONLibraries[change.Library]
	if !known {
		return nil
	}
	const undo = "Put the old lines back, and delete the file."
	return []results.Step{
		goFile("fastjson.go", library[0]+"/fastjson.go", library[1], " Keep encoding/json for any JSON that you put inside HTML."),
		goLines("Put this in place of the lines that encode a JSON reply.", "return EncodeJSON(w, value)", sameValuesCheck, undo),
		goLines("Put this in place of the lines that decode a JSON body.", "return DecodeJSON(r.Body, value)", "Your own tests of uploads pass.", undo),
	}
}

func goMigrate(change Change) []results.Step {
	const module, sending = "github.com/fxamacker/cbor/v2@v2.10.0", "Put this first in the function that sends your replies, before it writes a header."
	switch {
	case change.Format == format.CBOR && change.Upload:
		return []results.Step{
			goFile("cbor_uploads.go", "cbor_uploads.go", module, " A type that checks itself in UnmarshalJSON needs an UnmarshalCBOR too."),
			goLines("Put this first in the function that reads your uploads.",
				"if r.Header.Get(\"Content-Type\") == \"application/cbor\" {\n\treturn DecodeCBOR(r.Body, value)\n}", formatCheck(change), undoUploads),
		}
	case change.Format == format.CBOR:
		return []results.Step{
			goFile("cbor_replies.go", "cbor_replies.go", module, " A number with the tag option `,string` is sent as a number, and a []byte as bytes."),
			goLines(sending, "if SendBinary(w, r, status, value) {\n\treturn nil\n}", formatCheck(change), undoAdded),
		}
	case change.Format == format.Protobuf && !change.Upload:
		generators := "protoc-gen-go"
		if change.Library == "vtprotobuf" {
			generators += " and protoc-gen-go-vtproto"
		}
		return []results.Step{
			{Untested: true, Text: "Generate Go types from the .proto with " + generators + ". Write `func toProto(value any) proto.Message`, which copies a " +
				"reply into its message, such as " + change.Message + ", and returns nil for one that stays JSON. Copy only the fields that JSON sends. " +
				"A top-level list goes in the schema's message with one repeated field."},
			goFile("protobuf_replies.go", "protobuf/replies.go", "google.golang.org/protobuf", ""),
			goLines(sending, "if SendBinary(w, r, status, value, toProto) {\n\treturn nil\n}", formatCheck(change), undoAdded),
		}
	}
	return nil
}
