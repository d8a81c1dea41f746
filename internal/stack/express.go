package stack

import (
	"fmt"
	"strconv"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/results"
)

var express = Hop{
	Name: "express", Title: "Express", Language: "js", OwnCodec: true,
	Marks: []Mark{{"X-Powered-By", "Express"}},
	Compressors: []Compressor{
		{Compression: "gzip", Levels: []int{6, 1, 4, 9}},
		{Compression: "br", Levels: []int{4, 1, 5}},
		{Compression: "zstd", Levels: []int{3, 1, 6}},
	},
	Steps: framework{
		compress: expressCompress, compressUploads: expressCompressUploads, minify: expressMinify, revalidate: expressRevalidate, migrate: expressMigrate,
	}.steps,
}

// loading says how to load a module in both of Node's systems, so that the code itself needs neither.
func loading(clause, name, module string) string {
	return fmt.Sprintf(" It needs `import %s from %q`, or `const %s = require(%[2]q)`.", clause, module, name)
}

func expressCompress(change Change) []results.Step {
	var codings []string
	for _, coding := range change.Codings {
		codings = append(codings, strconv.Quote(coding.Compression))
	}
	place, undo := placeOf(change, "before your routes")
	text := "Put this " + place + "."
	swaps := []string{"1024", leastLength(change), `["gzip"]`, "[" + strings.Join(codings, ", ") + "]"}
	if change.Compresses {
		text += " If a package adds its own, turn that off."
		swaps = append(swaps, `, "text/plain", "text/html"`, "")
	}
	text += loading("compression", "compression", "compression")
	levels, source := "level: "+change.levelOf("gzip")+",", ""
	if level := change.levelOf("br"); level != "" {
		levels += "\n  brotli: { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: " + level + " } },"
	}
	if level := change.levelOf("zstd"); level != "" {
		source = "\n\n" + code("express/zstd.js", "1024", leastLength(change), "]: 3", "]: "+level)
	}
	if len(codings) > 1 {
		text += loading("zlib", "zlib", "node:zlib")
	}
	return []results.Step{{
		Text:    text + secretsNote("secretPaths") + pagesNote(change) + " Any other type that you stream goes in `skippedTypes`, or it is held back.",
		Install: "npm install compression@^1.8",
		File:    "app.js", Code: code("express/compress.js", append(swaps, "level: 6,", levels)...) + source,
		Check: encodingCheck(change), Undo: undo,
	}}
}

func expressCompressUploads(Change) []results.Step {
	return []results.Step{{
		Text:  "Express needs no change: `express.json()` undoes gzip, and holds the result to its `limit`.",
		Check: gzipUploadCheck, Undo: "Stop compressing in the clients.",
	}}
}

func expressMinify(change Change) []results.Step {
	text := "Put this before your routes, and after any package or line that sets the same."
	var lines []string
	if change.Spaced {
		lines = append(lines, `app.set("json spaces", 0);`)
	}
	if change.Escaped {
		text += " Escapes of `<`, `>` and `&` matter only where the JSON is put inside HTML."
		lines = append(lines, `app.set("json escape", false);`)
	}
	return []results.Step{{Text: text, File: "app.js", Code: strings.Join(lines, "\n"), Check: minifiedCheck, Undo: undoAdded}}
}

func expressRevalidate(Change) []results.Step {
	return []results.Step{{
		Text: "Put this before your routes, and remove any line that turns `etag` off." + privateNote,
		File: "app.js", Code: code("express/etags.js"), Check: notModified, Undo: undoAdded,
	}}
}

func expressMigrate(change Change) []results.Step {
	step := results.Step{File: "app.js", Check: formatCheck(change), Undo: undoAdded}
	swaps := []string{"application/cbor", change.MediaType}
	var first []results.Step
	switch {
	case change.Format == format.CBOR:
		step.Install, step.Text = "npm install cbor-x", loading("* as cbor", "cbor", "cbor-x")
	case change.Format == format.MessagePack:
		step.Install, step.Text = "npm install msgpackr", loading("* as msgpackr", "msgpackr", "msgpackr")
		swaps = append(swaps, "cbor.", "msgpackr.", "int64AsNumber: true", `int64AsType: "number"`)
	case change.Library == "protobufjs" && !change.Upload:
		first = []results.Step{{Untested: true, Install: "npm install protobufjs", Text: "Load the .proto with protobufjs. Write `function toMessage(req, value)`, " +
			"which returns `Type.fromObject` of the route's type, such as " + change.Message + ", or nothing for a reply that stays JSON. " +
			"`fromObject` drops a key that isn't a field's name, so map keys and times first. A top-level list goes in the schema's message with one repeated field."}}
		swaps = append(swaps,
			"const encoder = new cbor.Encoder({ useRecords: false, variableMapSize: true });\n\n", "",
			"    if (Number.isSafeInteger(value) && (value >= 2 ** 32 || value < -(2 ** 31))) return BigInt(value);\n", "",
			"const bytes = encoder.encode(filtered);", "const message = toMessage(req, filtered);\n    const bytes = message?.constructor.encode(message).finish();")
	default:
		return nil
	}
	if change.Upload {
		step.Text = "Put this before your routes, with the `limit` that you give `express.json()`." + step.Text
		step.Code, step.Undo = code("express/binary_uploads.js", swaps...), undoUploads
	} else {
		step.Text = "Put this before your routes. It takes over `res.json`, so the routes stay as they are." + step.Text
		step.Code = code("express/binary_replies.js", swaps...)
	}
	return append(first, step)
}
