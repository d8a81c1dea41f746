package python

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	sources "whichwire/runners/python"
)

// steps says how to make a change in a FastAPI app whose FastAPI is `app`.
func steps(c runner.Change) []string {
	var list []string
	mediaType := strconv.Quote(c.MediaType)
	swaps := c.To.ServerLibrary != c.From.ServerLibrary
	switch {
	case !swaps, c.To.ServerLibrary == "fastapi":
		swaps = false
	case c.To.ServerLibrary == "pydantic":
		list, swaps = append(list, "Declare a Pydantic model as each route's response_model, or as its body."), false
	default:
		list = append(list, codecStep(c))
	}
	if c.Direction == results.Request {
		return append(list, uploadSteps(c, swaps)...)
	}
	if swaps {
		prose, body := "Return reply(request, value) where a route returns the value.", excerpt("app.py", "send", "=media_type", "="+mediaType)
		if c.To.Format != format.JSON {
			prose += " A client gets JSON until it sends Accept: " + c.MediaType + "."
			body = "if " + mediaType + ` not in request.headers.get("accept", ""):` + "\n" +
				`    return JSONResponse(jsonable_encoder(value), headers={"Vary": "Accept"})` + "\n" + body
			prose += "\nfrom fastapi.encoders import jsonable_encoder\nfrom fastapi.responses import JSONResponse"
		}
		list = append(list, prose+"\nfrom fastapi import Request, Response\n"+function("def reply(request: Request, value):", body+"\nreturn response"))
	}
	switch c.To.Coding {
	case c.From.Coding:
	case results.Uncompressed:
		list = append(list, "Remove GZipMiddleware.")
	default:
		list = append(list, "Add the middleware, in place of any that is there. It compresses every one of these formats.\n"+
			"from fastapi.middleware.gzip import GZipMiddleware\n"+
			excerpt("app.py", "compress", "=500", fmt.Sprint("=", cmp.Or(c.MinBytes, 500)), "=level", fmt.Sprint("=", cmp.Or(c.To.Level, 9))))
	}
	return list
}

// codecStep defines encode and decode.
func codecStep(c runner.Change) string {
	adapter := "adapters/" + strings.ReplaceAll(c.To.ServerLibrary, "-", "_") + ".py"
	module, _, _ := strings.Cut(c.To.ServerLibrary, "-")
	switch module {
	case "protobuf":
		name := c.Message[strings.LastIndex(c.Message, ".")+1:]
		return "Run `pip install protobuf`, generate the classes with `protoc --python_out`, and import " + name +
			". Its constructor takes a dict whose keys are the field names in the .proto; map other keys and timestamps first.\n" +
			function("def encode(value):", excerpt(adapter, "codec", "kind(**fields)", name+"(**value)")) + "\ndecode = " + name + ".FromString"
	case "flatbuffers":
		return "Run `pip install flatbuffers` and `flatc --python`. `root` is GetRootAs of " + c.Message +
			"; write `build` and `read` with its builder functions and accessors.\nimport flatbuffers\n" + excerpt(adapter, "codec")
	case "json":
		return "Encode with the standard library, which skips FastAPI's jsonable_encoder. Values must already be JSON's types.\nimport json\n" +
			excerpt(adapter, "codec")
	default:
		return "Run `pip install " + module + "`, and make its codec.\nimport " + module + "\n" + excerpt(adapter, "codec")
	}
}

func uploadSteps(c runner.Change, swaps bool) []string {
	compresses := c.To.Coding != results.Uncompressed
	if !swaps && (!compresses || c.To.Coding == c.From.Coding) {
		return nil
	}
	prose := "Read each body with `await read(request)`. Clients then send Content-Type: " + c.MediaType
	imports, body := "import json\n", "body = await request.body()\n"
	if compresses {
		prose += fmt.Sprintf(", compress with %s, and send Content-Encoding: gzip", c.To.Coding)
		imports += "import zlib\nfrom fastapi import HTTPException\n"
		body += function(`if request.headers.get("content-encoding") == "gzip":`, excerpt("app.py", "gunzip", "limit", "8 << 20")) + "\n"
	}
	if swaps {
		body += `if request.headers.get("content-type", "").startswith(` + strconv.Quote(c.MediaType) + "):\n    return decode(body)\n"
	}
	return []string{prose + ".\n" + imports + function("async def read(request):", body+"return json.loads(body)")}
}

// function indents a body under its heading.
func function(heading, body string) string {
	return strings.ReplaceAll(heading+"\n"+body, "\n", "\n    ")
}

func excerpt(file, step string, replacements ...string) string {
	source, _ := sources.Sources.ReadFile(file) // Excerpt refuses an empty source
	return strings.TrimSpace(runner.Excerpt(source, step, replacements...))
}
