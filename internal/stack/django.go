package stack

import "whichwire/internal/results"

var django = Hop{
	Name: "django", Title: "Django", Language: "python",
	// Only its development server names itself.
	Marks:       []Mark{{"Server", "WSGIServer/"}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6}}},
	Steps:       framework{compress: djangoCompress, minify: djangoMinify, revalidate: djangoRevalidate}.steps,
}

func djangoCompress(change Change) []results.Step {
	text, undo := "Put this at the end of your settings.", undoAdded
	if change.Compresses {
		text, undo = "Take GZipMiddleware out of MIDDLEWARE, and put this at the end of your settings.", "Remove the line, and put GZipMiddleware back."
	}
	notes := " Django compresses nothing under 200 bytes, and pads each reply by up to 100." + secretsNote("SECRET_PATHS")
	return []results.Step{
		pythonFile("django/compress_replies.py", "", notes, "1024", leastLength(change)),
		{Text: text, File: "settings.py", Code: `MIDDLEWARE.insert(0, "compress_replies.CompressReplies")`, Check: encodingCheck(change), Undo: undo},
	}
}

func djangoMinify(Change) []results.Step {
	return []results.Step{{
		Text: "Put this in place of the line that makes a JsonResponse. REST framework does the same unless `COMPACT_JSON` or `UNICODE_JSON` is False.",
		File: "views.py", Code: `response = JsonResponse(value, safe=False, json_dumps_params={"separators": (",", ":"), "ensure_ascii": False})`,
		Check: minifiedCheck, Undo: "Put the old line back.",
	}}
}

func djangoRevalidate(Change) []results.Step {
	return []results.Step{
		pythonFile("django/etags.py", "", privateNote),
		{Text: "Put this at the end of your settings.", File: "settings.py", Code: `MIDDLEWARE.append("etags.ETags")`, Check: notModified, Undo: undoAdded},
	}
}
