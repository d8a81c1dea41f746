package dotnet

import (
	"fmt"
	"io/fs"
	"strconv"

	"whichwire/internal/results"
	"whichwire/internal/runner"
	sources "whichwire/runners/dotnet"
)

func steps(change runner.Change) []string {
	var list []string
	from, to := change.From, change.To
	migrates := to.Format != from.Format
	switch {
	case migrates && to.ServerLibrary == cborLibrary:
		list = cborSteps(change)
	case migrates || to.ServerLibrary != from.ServerLibrary:
		list = []string{libraryStep(change)}
	}
	if migrates && change.Direction != results.Request {
		list = append(list, "Send that where the request's Accept names "+change.MediaType+", and JSON to every other client:\n"+
			quote(sources.WebSources, "Server/Endpoints.cs", "reply", "offer.MediaType", strconv.Quote(change.MediaType)))
	}
	switch {
	case to.Compression == results.Uncompressed.Compression:
		if to.Compression != from.Compression && change.Direction != results.Request {
			list = append(list, "Take app.UseResponseCompression() out of Program.cs.")
		}
	case change.Direction == results.Request:
		if to.Compression != from.Compression {
			list = append(list, "Undo the Content-Encoding of request bodies, in Program.cs:\n"+
				quote(sources.WebSources, "Server/App.cs", "add-decompression")+"\n"+quote(sources.WebSources, "Server/App.cs", "use-decompression"))
		}
	case migrates || to.Coding != from.Coding:
		list = append(list, compressionSteps(change)...)
	}
	return list
}

func cborSteps(change runner.Change) []string {
	const file, where = "Cbor/CborLibrary.cs", " `whichwire codec --lang dotnet` names the folder whose Generated/Cbor.cs has them:\n"
	if change.Direction == results.Request {
		return []string{"Where a body's Content-Type is " + change.MediaType + ", read it with System.Formats.Cbor, which needs a method for each class." + where +
			quote(sources.WebSources, file, "cbor-read", "read(", "Read_"+change.Message+"(")}
	}
	return []string{"Write the reply with System.Formats.Cbor, which needs a method for each class." + where +
		quote(sources.WebSources, file, "cbor-write", "kept ??= ", "", "writer.Reset();\n", "", "write(", "Write_"+change.Message+"(")}
}

func libraryStep(change runner.Change) string {
	library := change.To.ServerLibrary
	switch library {
	case "System.Text.Json":
		return "Use System.Text.Json, which is ASP.NET Core's default: return the object itself from the handler."
	case "System.Text.Json-sourcegen":
		return fmt.Sprintf("Declare a JsonSerializerContext named AppJsonContext with [JsonSerializable(typeof(%s))], and serialize with its contract:\n", change.Message) +
			quote(sources.Sources, "Libraries/SystemTextJson.cs", "System.Text.Json", "contract", "AppJsonContext.Default."+change.Message,
				"WriterOptions", "new JsonWriterOptions { Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping }")
	case "Newtonsoft.Json":
		return "Serialize with one shared Newtonsoft.Json JsonSerializer:\n" +
			quote(sources.Sources, "Libraries/NewtonsoftJson.cs", library, " { ArrayPool = Pool }", "", ", Utf8", "")
	default:
		return "Use " + library + " in the handler, as your adapter calls it."
	}
}

func compressionSteps(change runner.Change) []string {
	const file = "Server/Compression.cs"
	coding, level := change.To.Coding, strconv.Itoa(change.To.Level)
	provider := quote(sources.WebSources, file, coding.Compression)
	if coding.Level > 1 {
		provider = quote(sources.WebSources, file, coding.Compression+"-level", "= level", "= "+level, "= quality", "= "+level)
	}
	prose := fmt.Sprintf("Turn on %s at level %d in Program.cs, with the media type on the compressor's list:\n", coding.Compression, max(coding.Level, 1))
	list := []string{prose +
		quote(sources.WebSources, file, "add-compression", "AddProviders(options, levels);", provider, "mediaTypes", "["+strconv.Quote(change.MediaType)+"]") +
		"\n" + quote(sources.WebSources, "Server/App.cs", "use-compression")}
	if coding.Level > 1 {
		list = append(list, "The built-in providers take no numbered level, so add this one:\n"+quote(sources.WebSources, file, "provider"))
	}
	if change.MinBytes > 0 {
		list = append(list, fmt.Sprintf("The middleware has no least size: use app.UseWhen to keep it off the routes whose replies are under %d bytes.", change.MinBytes))
	}
	return list
}

// quote panics on a missing file, as Excerpt does on a missing step: both are embedded.
func quote(folder fs.FS, file, step string, replacements ...string) string {
	source, _ := fs.ReadFile(folder, file)
	return runner.Excerpt(source, step, replacements...)
}
