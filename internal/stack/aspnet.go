package stack

import (
	"fmt"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/results"
)

var aspNet = Hop{
	Name: "aspnet", Title: "ASP.NET Core", Language: "dotnet", OwnCodec: true,
	Marks:       []Mark{{"Server", "Kestrel"}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{1, 6, 9}}, {Compression: "br", Levels: []int{1, 4}}},
	Withheld: map[string]string{
		"Newtonsoft.Json": "it ignores System.Text.Json's attributes, so it would send the fields that [JsonIgnore] hides",
	},
	Steps: framework{aspNetCompress, aspNetCompressUploads, aspNetMinify, aspNetRevalidate, aspNetSwitchLibrary, aspNetMigrate}.steps,
}

// The places in Program.cs. Compression goes outside every other middleware, so that ETags see plain bodies.
const (
	beforeBuild  = "before `builder.Build()`"
	afterBuild   = "right after `builder.Build()`"
	beforeRoutes = "just before your routes"
)

func inProgram(place, source string) results.Step {
	return results.Step{Text: "Put this " + place + ".", File: "Program.cs", Code: source}
}

func aspNetFile(name, notes string, swaps ...string) results.Step {
	return results.Step{Text: "Add this file to your project." + notes, File: name, Code: code("aspnet/"+name, swaps...)}
}

// checked gives the last of a change's steps its check, and its way back.
func checked(check, undo string, steps ...results.Step) []results.Step {
	last := &steps[len(steps)-1]
	last.Check, last.Undo = check, undo
	return steps
}

// aspNetLevel returns the nearest of the three levels that the middleware's providers have names for.
func aspNetLevel(coding results.Coding) string {
	switch {
	case coding.Level <= 2:
		return "Fastest"
	case coding.Level <= 7:
		return "Optimal"
	default:
		return "SmallestSize"
	}
}

func aspNetCompress(change Change) []results.Step {
	var levels, providers string
	for _, coding := range change.Codings {
		name := map[string]string{"gzip": "Gzip", "br": "Brotli"}[coding.Compression]
		levels += fmt.Sprintf("        services.Configure<%sCompressionProviderOptions>(provider => provider.Level = CompressionLevel.%s);\n", name, aspNetLevel(coding))
		providers += fmt.Sprintf("            compression.Providers.Add<%sCompressionProvider>();\n", name)
	}
	types := `"` + strings.Join(compressedTypes(change), `", "`) + `"`
	register := inProgram(beforeBuild, "ReplyCompression.AddTo(builder.Services);")
	if change.Compresses {
		types += ", .. ResponseCompressionDefaults.MimeTypes"
		register.Text += " Remove today's `AddResponseCompression` and its providers' options, and carry over any media types that you added there."
	}
	file := aspNetFile("ReplyCompression.cs", secretsNote("SecretPaths")+pagesNote(change),
		"1024", leastLength(change), `"application/json"`, types,
		"        services.Configure<GzipCompressionProviderOptions>(provider => provider.Level = CompressionLevel.Fastest);\n", levels,
		"            compression.Providers.Add<GzipCompressionProvider>();\n", providers)
	place, undo := placeOf(change, afterBuild)
	return checked(encodingCheck(change), undo, file, register, inProgram(place, "app.UseResponseCompression();"))
}

func aspNetCompressUploads(Change) []results.Step {
	use := inProgram(afterBuild, "app.UseRequestDecompression();")
	use.Text += " The server's limit on a body's size holds for the result too."
	return checked(gzipUploadCheck, undoUploads, inProgram(beforeBuild, "builder.Services.AddRequestDecompression();"), use)
}

// jsonOptions makes the same changes to the options of minimal APIs and of controllers, after the app's own.
func jsonOptions(changes ...string) results.Step {
	const template = `builder.Services.PostConfigure<Microsoft.AspNetCore.Http.Json.JsonOptions>(json => json.SerializerOptions.%[1]s);
builder.Services.PostConfigure<Microsoft.AspNetCore.Mvc.JsonOptions>(json => json.JsonSerializerOptions.%[1]s);`
	var lines []string
	for _, change := range changes {
		lines = append(lines, fmt.Sprintf(template, change))
	}
	return inProgram(beforeBuild, strings.Join(lines, "\n"))
}

func aspNetMinify(change Change) []results.Step {
	var changes []string
	notes := " With `AddNewtonsoftJson`, change its `SerializerSettings` instead."
	if change.Spaced {
		changes = append(changes, "WriteIndented = false")
	}
	if change.Escaped {
		changes = append(changes, "Encoder = System.Text.Encodings.Web.JavaScriptEncoder.UnsafeRelaxedJsonEscaping")
		notes += " That encoder is ASP.NET Core's default, and unsafe only for JSON that is put inside HTML. It still escapes emoji."
	}
	step := jsonOptions(changes...)
	step.Text += notes
	return checked(minifiedCheck, undoAdded, step)
}

func aspNetRevalidate(Change) []results.Step {
	return checked(notModified, undoAdded,
		aspNetFile("ETags.cs", privateNote+" It holds each JSON reply in memory until it is whole, one from an `IAsyncEnumerable` too."),
		inProgram(beforeRoutes, "app.UseMiddleware<ETags>();"))
}

func aspNetSwitchLibrary(change Change) []results.Step {
	if change.Library != "System.Text.Json-sourcegen" {
		return nil
	}
	class := change.Message[strings.LastIndex(change.Message, ".")+1:]
	notes := " Put your own classes in place of `" + class + "`; those that you leave out work as before. Leave out a class that is read from " +
		"requests and has `init` properties with default values, since generated code loses those defaults."
	return checked(sameValuesCheck, undoAdded,
		aspNetFile("AppJsonContext.cs", notes, "Order", class),
		jsonOptions("TypeInfoResolverChain.Insert(0, AppJsonContext.Default)"))
}

func aspNetMigrate(change Change) []results.Step {
	if change.Upload {
		return nil
	}
	encoder := encoderStep(change, "Then add `.AlsoBinary<YourType>(encode)` to each route that returns it, or to `MapControllers()`.")
	if change.Format == format.Protobuf {
		encoder.Install = "dotnet add package Google.Protobuf"
	}
	return checked(formatCheck(change), undoAdded, aspNetFile("BinaryReplies.cs", "", "application/x-protobuf", change.MediaType), encoder)
}

// encoderStep asks for the one part of a migration that depends on the team's own classes.
func encoderStep(change Change, use string) results.Step {
	return results.Step{Untested: true, Text: "Write a function `encode` that turns a reply's object into bytes with " + change.Library +
		". Copy the fields that JSON sends today one by one, so that a hidden field stays hidden. " + use}
}
