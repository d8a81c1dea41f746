package stack

import (
	"whichwire/internal/format"
	"whichwire/internal/results"
)

var fastAPI = Hop{
	Name: "fastapi", Title: "FastAPI", Language: "python", OwnCodec: true,
	Compressors: asgiCompressors,
	Withheld: map[string]string{
		"msgspec-json":    "it writes a Decimal as a string and UTC as Z, where FastAPI writes a number and +00:00",
		"msgspec-msgpack": "it writes a Decimal as a string, and a time as an extension type",
	},
	Steps: fastAPIFramework().steps,
}

func fastAPIFramework() framework {
	f := asgiFramework(func(class string) string { return "app.add_middleware(" + class + ")" })
	f.switchLibrary, f.migrate = fastAPISwitchLibrary, fastAPIMigrate
	return f
}

// inRoutes is the step that calls a function of a new module in each route.
func inRoutes(function, module, place, line, check string) results.Step {
	return results.Step{
		Text: "Give each route the parameters `request: Request, response: Response`, and its module `from " + module + " import " + function + "`. " +
			"With the route's result in `value`, put this " + place + ".",
		File: "main.py", Code: line, Check: check, Undo: "Return the value as before.",
	}
}

func fastAPISwitchLibrary(change Change) []results.Step {
	const notes = " It skips jsonable_encoder, which is most of the cost. A route with a response model keeps Pydantic's JSON, and gains nothing."
	file := pythonFile("fastapi/fast_json.py", "orjson", notes)
	switch change.Library {
	case "orjson":
	case "json":
		file = pythonFile("fastapi/fast_json.py", "", notes, "from typing import Any\n\nimport orjson\n", "import json\nfrom typing import Any\n\n",
			"orjson.dumps(value, jsonable_encoder, orjson.OPT_NON_STR_KEYS)",
			`json.dumps(value, default=jsonable_encoder, separators=(",", ":"), ensure_ascii=False, allow_nan=False)`)
	case "pydantic":
		return []results.Step{{
			Text: "Give each route a Pydantic model as its `response_model`, with every field that it sends today, and `response_model_exclude_unset=True` " +
				"so that no null is added. Remove any custom response class. Pydantic writes UTC as Z and a Decimal as a string, so declare those as str and float.",
			Check: sameValuesCheck, Undo: "Remove the models.", Untested: true,
		}}
	default:
		return nil
	}
	return []results.Step{file, inRoutes("as_json", "fast_json", "in place of its return", "return as_json(request, response, value)", sameValuesCheck)}
}

func fastAPIMigrate(change Change) []results.Step {
	var encoder results.Step
	switch {
	case change.Format == format.CBOR && change.Upload:
		return []results.Step{pythonFile("fastapi/body_route.py", "cbor2", ""), {
			Text: "Put this before your routes, and give each APIRouter the same `route_class`.",
			File: "main.py", Code: "from body_route import BodyRoute\n\napp.router.route_class = BodyRoute", Check: formatCheck(change), Undo: undoUploads,
		}}
	case change.Format == format.CBOR:
		encoder = pythonFile("fastapi/binary_encoder.py", "'cbor2>=6'", "")
	case change.Format == format.Protobuf && !change.Upload:
		encoder = results.Step{Untested: true, Install: "pip install protobuf", Text: "Generate classes from the .proto with `protoc --python_out`. " +
			"In `binary_encoder.py`, write `encode(request, value)`, which builds the route's message, such as " + change.Message + ", and returns its " +
			"`SerializeToString()`, or None for a reply that stays JSON. A top-level list goes in the schema's message with one repeated field."}
	default:
		return nil
	}
	return []results.Step{
		encoder,
		pythonFile("fastapi/binary_replies.py", "", " A response model still filters each reply, which takes CPU on top of the encoding.", "application/cbor", change.MediaType),
		inRoutes("as_binary", "binary_replies", "just before it returns", "value = as_binary(request, response, value)", formatCheck(change)),
	}
}
