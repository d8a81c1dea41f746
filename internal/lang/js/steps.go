package js

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	sources "whichwire/runners/js"
)

// libraryStep is what turns an adapter's codec into one for the user's own app.
type libraryStep struct {
	prose        string
	replacements []string
}

func libraryStepOf(c runner.Change) libraryStep {
	switch c.To.ServerLibrary {
	case "protobufjs":
		return libraryStep{
			"Run `npm install protobufjs`, and load the .proto that `whichwire schema` writes. fromObject drops a key that isn't its field's " +
				"name in camelCase: give loadSync { keepCase: true } for snake_case keys, and map other keys and timestamps first.",
			[]string{
				"model.protoFile, { keepCase: true }", `"schema.proto"`, "fullName", strconv.Quote(c.Message),
				"type.encode(value)", "type.encode(type.fromObject(value))",
				"type.decode(bytes)", "type.toObject(type.decode(bytes), { enums: String, longs: Number, defaults: true })",
			},
		}
	case "protobuf-es":
		return libraryStep{prose: "Run `npm install @bufbuild/protobuf`. `schema` is the one that protoc-gen-es generates for " + c.Message +
			", and a value has the shape of its generated type."}
	case "flatbuffers":
		return libraryStep{prose: "Run `npm install flatbuffers` and `flatc --ts`. `root` is the getRootAs function of " + c.Message +
			"; write `build` and `read` with its builder functions and accessors."}
	default:
		return libraryStep{prose: "Run `npm install " + c.To.ServerLibrary + "`, and make its codec."}
	}
}

// steps says how to make a change in an Express app whose Application is `app`.
func steps(c runner.Change) []string {
	var list []string
	binary := c.To.Format != format.JSON
	if binary && c.To.ServerLibrary != c.From.ServerLibrary {
		step := libraryStepOf(c)
		module := adapterOf(c.To.ServerLibrary)
		list = append(list, step.prose+"\n"+firstLine(module)+"\n"+excerpt(module, "codec", step.replacements...))
	}
	if c.Direction == results.Request {
		return append(list, uploadSteps(c)...)
	}
	if binary && c.To.Format != c.From.Format {
		mediaType := strconv.Quote(c.MediaType)
		body := excerpt(appModule, "negotiate", "(mediaTypes)", `("application/json", `+mediaType+`) || "application/json"`) + "\n" +
			excerpt(appModule, "send", "binaryTypes.includes(mediaType)", "mediaType === "+mediaType)
		list = append(list, "Call reply(req, res, value) where you call res.json(value). A client gets JSON until it sends Accept: "+c.MediaType+".\n"+
			"function reply(req, res, value) {\n  "+strings.ReplaceAll(body, "\n", "\n  ")+"\n}")
	}
	switch {
	case c.To.Coding != results.Uncompressed && (c.To.Coding != c.From.Coding || c.To.Format != c.From.Format):
		list = append(list, compressStep(c))
	case c.To.Coding != c.From.Coding:
		list = append(list, "Remove the compression middleware from these routes.")
	}
	return list
}

func compressStep(c runner.Change) string {
	prose := "Run `npm install compression`, and put this before your routes, in place of any compression that is there."
	code := []string{`import compression from "compression";`}
	unused := []string{"  filter:"}
	if c.To.Format != format.JSON {
		prose, unused = prose+" Without the filter it would leave "+c.MediaType+" uncompressed.", nil
	}
	if c.To.Compression == "br" {
		code, unused = append(code, `import zlib from "node:zlib";`), append(unused, "  level")
	} else {
		prose += " The first middleware keeps it from choosing Brotli."
		code, unused = append(code, excerpt(appModule, "codings", "(codings)", `("gzip")`)), append(unused, "  brotli:")
	}
	middleware := excerpt(appModule, "compress",
		"threshold,", fmt.Sprintf("threshold: %d,", cmp.Or(c.MinBytes, 1024)),
		"level,", fmt.Sprintf("level: %d,", cmp.Or(c.To.Level, 6)),
		"quality", strconv.Itoa(cmp.Or(c.To.Level, 4)),
		`binaryTypes.includes(String(res.get("Content-Type")))`, `res.get("Content-Type") === `+strconv.Quote(c.MediaType))
	for line := range strings.SplitSeq(middleware, "\n") {
		if !slices.ContainsFunc(unused, func(option string) bool { return strings.HasPrefix(line, option) }) {
			code = append(code, line)
		}
	}
	return prose + "\n" + strings.Join(code, "\n")
}

func uploadSteps(c runner.Change) []string {
	var list []string
	if c.To.Format != c.From.Format && c.To.Format != format.JSON {
		parsers := excerpt(appModule, "parsers", "type: store.jsonTypes, strict: false, ", "", "binaryTypes", strconv.Quote(c.MediaType), "limit", `limit: "8mb"`)
		list = append(list, "Read either format into req.body, in place of express.json(). Clients then send Content-Type: "+c.MediaType+".\n"+
			parsers+"\napp.use(parsers, (req, res, next) => {\n  "+excerpt(appModule, "decode")+"\n  next();\n});")
	}
	if c.To.Coding != c.From.Coding && c.To.Coding != results.Uncompressed {
		list = append(list, fmt.Sprintf("Have clients compress the body with %s and send Content-Encoding: %s. Express's body parsers undo it already.",
			c.To.Coding, c.To.Compression))
	}
	return list
}

var typeComment = regexp.MustCompile(`/\*\* @type \{\w+\} \*/ `)

func excerpt(module, step string, replacements ...string) string {
	source, _ := sources.Packages.ReadFile(module) // Excerpt refuses an empty source
	return typeComment.ReplaceAllString(runner.Excerpt(source, step, replacements...), "")
}

// firstLine is where an adapter imports its library.
func firstLine(module string) string {
	source, _ := sources.Packages.ReadFile(module)
	line, _, _ := strings.Cut(string(source), "\n")
	return line
}
