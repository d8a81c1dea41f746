package stack

import (
	"strings"

	"whichwire/internal/results"
)

var asgi = Hop{
	Name: "asgi", Title: "your ASGI app", Language: "python",
	Marks:       []Mark{{"Server", "uvicorn"}, {"Server", "hypercorn"}, {"Server", "daphne"}, {"Server", "granian"}},
	Compressors: asgiCompressors,
	Steps:       asgiFramework(wrapApp).steps,
}

// asgiCompressors are starlette-compress's. Gzip's first level is that of Starlette's own middleware, which
// most apps have today. That one isn't advised, since it ignores q=0.
var asgiCompressors = []Compressor{
	{Compression: "gzip", Levels: []int{9, 1, 4, 6}},
	{Compression: "br", Levels: []int{4, 1, 5}},
	{Compression: "zstd", Levels: []int{4, 1, 6}},
}

func wrapApp(class string) string { return "app = " + class + "(app)" }

// pythonFile is the step that adds a module.
func pythonFile(source, install, notes string, swaps ...string) results.Step {
	_, name, _ := strings.Cut(source, "/")
	step := results.Step{Text: "Save this as `" + name + "`, where your app can import it." + notes, File: name, Code: code(source, swaps...)}
	if install != "" {
		step.Install = "pip install " + install
	}
	return step
}

// asgiFramework has the steps that any ASGI app can take. add gives the line that adds a middleware.
func asgiFramework(add func(class string) string) framework {
	middleware := func(file results.Step, class, place, check, undo string) []results.Step {
		lines := "from " + strings.TrimSuffix(file.File, ".py") + " import " + class + "\n\n" + add(class)
		return []results.Step{file, {Text: "Where `app` is made, put this " + place + ".", File: "main.py", Code: lines, Check: check, Undo: undo}}
	}
	const last = "after your other middleware"
	return framework{
		compress: func(change Change) []results.Step {
			place, undo := placeOf(change, last)
			return middleware(asgiCompressFile(change), "CompressReplies", place, encodingCheck(change), undo)
		},
		compressUploads: func(Change) []results.Step {
			file := pythonFile("asgi/gzip_uploads.py", "starlette", " Lower its limit to the largest body that you expect.")
			return middleware(file, "GzipUploads", last, gzipUploadCheck, undoUploads)
		},
		revalidate: func(Change) []results.Step {
			return middleware(pythonFile("asgi/etags.py", "starlette", privateNote), "ETags", "before any other middleware", notModified, undoAdded)
		},
		minify: pythonMinify,
	}
}

func asgiCompressFile(change Change) results.Step {
	swaps := []string{"1024", leastLength(change), "gzip_level=9", "gzip_level=" + change.levelOf("gzip")}
	if level := change.levelOf("br"); level != "" {
		swaps = append(swaps, "brotli=False", "brotli_quality="+level)
	}
	if level := change.levelOf("zstd"); level != "" {
		swaps = append(swaps, "zstd=False", "zstd_level="+level)
	}
	if change.MediaType != "" {
		swaps = append(swaps, `"application/hal+json"`, `"application/hal+json", "`+change.MediaType+`"`)
	}
	if change.Compresses {
		swaps = append(swaps, `, "text/plain", "text/html"`, "")
	}
	notes := " It needs Python 3.11." + secretsNote("SECRET_PATHS") + pagesNote(change)
	return pythonFile("asgi/compress_replies.py", "'starlette-compress>=2'", notes, swaps...)
}

func pythonMinify(Change) []results.Step {
	return []results.Step{{
		Text: "Put this in place of the line that encodes a JSON reply. Unless it is told otherwise, `json.dumps` adds spaces and escapes all but ASCII.",
		File: "main.py", Code: `text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)`,
		Check: minifiedCheck, Undo: "Put the old line back.",
	}}
}
