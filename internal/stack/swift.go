package stack

import "whichwire/internal/results"

// No Swift framework is tested, so its steps are prose. Vapor has no setting for gzip's level.
var swiftServer = Hop{
	Name: "swift", Title: "your Swift server", Language: "swift", OwnCodec: true,
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6}}},
	Steps:       framework{swiftCompress, swiftCompressUploads, swiftMinify, swiftRevalidate, swiftSwitchLibrary, nil}.steps,
}

func swiftCompress(change Change) []results.Step {
	types := "`application/json`"
	if change.MediaType != "" {
		types += " and `" + change.MediaType + "`"
	}
	text := "Turn on gzip for " + types + ", with `Vary: Accept-Encoding`. In Vapor the setting is `app.http.server.configuration.responseCompression`."
	if change.MinBytes > 0 {
		text += " If your framework has a least size, set it to " + leastLength(change) + " bytes."
	}
	text += " Leave out streams, and any reply that holds both a secret and the caller's own input, which can leak the secret when compressed (BREACH)."
	return prose(text, encodingCheck(change), "Put the old setting back.")
}

func swiftCompressUploads(Change) []results.Step {
	return prose("Undo gzip in request bodies, with a limit on the result's size. In Vapor the setting is `app.http.server.configuration.requestDecompression`.",
		gzipUploadCheck, undoUploads)
}

func swiftMinify(Change) []results.Step {
	return prose("In the `outputFormatting` of the `JSONEncoder` that writes replies, remove `.prettyPrinted` and add `.withoutEscapingSlashes`.",
		minifiedCheck, "Put the old formatting back.")
}

func swiftRevalidate(Change) []results.Step {
	return prose("Add a middleware that sends a hash of each 200 to a GET as a weak ETag, before compression, and answers 304 with no body where `If-None-Match` has that tag. "+
		"The hash that was measured is zlib's CRC-32 with the length. Give `JSONEncoder` the option `.sortedKeys`, or equal values may hash differently. "+
		"Send `Cache-Control: private, no-cache` where a reply has none, so that no shared cache keeps it.", notModified, undoAdded)
}

func swiftSwitchLibrary(Change) []results.Step { return nil }
