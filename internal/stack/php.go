package stack

import (
	"regexp"

	"whichwire/internal/results"
)

var php = Hop{
	Name: "php", Title: "PHP",
	Marks:       []Mark{{"X-Powered-By", "PHP"}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6, 1, 4, 9}}},
	Steps:       framework{phpCompress, otherCompressUploads, phpMinify, otherRevalidate, otherSwitchLibrary, nil}.steps,
}

func phpMinify(Change) []results.Step {
	return []results.Step{{
		Text: "Give these flags, and not `JSON_PRETTY_PRINT`, to the `json_encode` that writes the API's replies. " +
			"Laravel and Symfony take them in a `JsonResponse`'s `setEncodingOptions`.",
		Code:  "echo json_encode($value, JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES);",
		File:  "index.php",
		Check: minifiedCheck,
		Undo:  "Put the old flags back.",
	}}
}

// phpCompress is code because the setting zlib.output_compression takes every reply, streams and pages with
// tokens among them, and ignores q=0.
func phpCompress(change Change) []results.Step {
	types := `application/([\w.-]+\+)?json`
	listed := types
	if change.MediaType != "" {
		listed = "(" + types + "|" + regexp.QuoteMeta(change.MediaType) + ")"
	}
	text := "Save this beside `index.php`. It needs PHP 8 with zlib." + breachRisk + " Change `/session` to match such routes."
	if change.Compresses {
		text += " Turn off `zlib.output_compression`, or whatever else compresses in PHP today."
	}
	return []results.Step{{
		Text: text,
		Code: code("php/gzip.php", types, listed, "1024", leastLength(change), "=> 6", "=> "+change.levelOf("gzip")),
		File: "gzip.php",
	}, {
		Text:  "Load it in `index.php`, before anything is written.",
		Code:  "require_once __DIR__ . '/gzip.php';",
		File:  "index.php",
		Check: encodingCheck(change),
		Undo:  "Take that line out.",
	}}
}
