package stack

import (
	"strings"

	"whichwire/internal/results"
)

var rails = Hop{
	Name: "rails", Title: "Rails",
	Marks:       []Mark{{"X-Runtime", ""}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6}}},
	Steps:       framework{railsCompress, otherCompressUploads, railsMinify, railsRevalidate, otherSwitchLibrary, nil}.steps,
}

func railsMinify(Change) []results.Step {
	return prose("Pass objects to `render json:`, not the text of `JSON.pretty_generate`. "+
		"Set `config.active_support.escape_html_entities_in_json = false` only if no JSON is written into a page.", minifiedCheck, undoSetting)
}

func railsRevalidate(Change) []results.Step {
	return prose("Rails sends private ETags through `Rack::ETag` and `Rack::ConditionalGet`. "+
		"See that `bin/rails middleware` lists both, and that the API's replies aren't marked `no-store`.", notModified, undoSetting)
}

func railsCompress(change Change) []results.Step {
	text := "Put this above the `run` line, and restart. A reply with no `Content-Length` is compressed whatever its size." +
		breachRisk + " Change `/session` to match such routes."
	if change.Compresses {
		text += " Take out any other `Rack::Deflater`."
	}
	return []results.Step{{
		Text: text,
		Code: code("rails/compress.ru",
			"application/json", strings.Join(compressedTypes(change), "\n                "),
			"1024", leastLength(change)),
		File:  "config.ru",
		Check: encodingCheck(change),
		Undo:  "Take the lines out, and restart.",
	}}
}
