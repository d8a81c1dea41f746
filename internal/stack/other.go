package stack

import (
	"cmp"
	"fmt"

	"whichwire/internal/results"
)

// The steps here are prose, for a framework that we can't test.
var other = Hop{
	Name: "other", Title: "your server",
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6, 4}}},
	Steps:       framework{otherCompress, otherCompressUploads, otherMinify, otherRevalidate, otherSwitchLibrary, otherMigrate}.steps,
}

func prose(text, check, undo string) []results.Step {
	return []results.Step{{Text: text, Check: check, Undo: undo, Untested: true}}
}

const undoSetting = "Put the setting back."

func otherCompress(change Change) []results.Step {
	text := fmt.Sprintf("Turn on your framework's gzip middleware at level %s, for `%s` replies of %s bytes or more. ",
		change.levelOf("gzip"), cmp.Or(change.MediaType, "application/json"), leastLength(change))
	text += "It must send `Vary: Accept-Encoding`, and leave streams alone." + breachRisk + " Leave such routes out."
	return prose(text, encodingCheck(change), undoSetting)
}

func otherCompressUploads(Change) []results.Step {
	return prose("Before the JSON parser, decompress a body that comes with `Content-Encoding: gzip`, and read any other as today. "+
		"Apply your size limit to the decompressed body, and answer 400 to a damaged one.", gzipUploadCheck, undoUploads)
}

const minifiedCheck = "`curl -s URL` prints one line, with no `\\u` or `\\/` in it."

func otherMinify(Change) []results.Step {
	return prose("In the JSON encoder that writes the API's replies, turn off indentation, and have it write UTF-8 and `/` without escapes.",
		minifiedCheck, undoSetting)
}

func otherRevalidate(Change) []results.Step {
	return prose("Turn on your framework's ETag middleware for GETs, leaving out streams. It should hash the body before it is compressed, "+
		"and answer 304 where `If-None-Match` holds that tag, with or without `W/`. "+
		"Send `Cache-Control: private, no-cache` where a reply has none, so that no shared cache keeps it.", notModified, undoAdded)
}

func otherSwitchLibrary(change Change) []results.Step {
	return prose("Make "+change.Library+" the framework's JSON library, so that its own filtering of fields still runs.", sameValuesCheck, undoSetting)
}

func otherMigrate(change Change) []results.Step {
	if change.Transport == results.GRPC {
		return prose("Serve the same calls as a gRPC service beside the HTTP API, with "+change.Library+" as its codec. Move the clients over one by one.",
			"Each call returns the values that its route does.", "Point the clients back at the HTTP API.")
	}
	if change.Upload {
		return prose("Where a request's Content-Type is `"+change.MediaType+"`, decode it with "+change.Library+", and validate it as you do JSON.",
			formatCheck(change), undoUploads)
	}
	return prose("Where a request's Accept names `"+change.MediaType+"`, encode the reply with "+change.Library+", after your framework has filtered "+
		"its fields. Keep JSON for every other request, `*/*` among them, and send `Vary: Accept`.", formatCheck(change), undoAdded)
}
