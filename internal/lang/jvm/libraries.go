package jvm

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/lang/generating/flatc"
	"whichwire/internal/lang/generating/protoc"
	"whichwire/internal/lang/jvm/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/sys/child"
	"whichwire/internal/workload"
	sources "whichwire/runners/jvm"
)

// family is the libraries that share one class path and one generated model.
type family struct {
	name string
	// adapters are its folders under runners/jvm, and needs the sets of jars that it takes beside its own.
	adapters, needs []string
	libraries       []library
	// model may return a *runner.Unavailable for a tool that it needs.
	model func(ctx context.Context, req runner.Request) (model, error)
}

type library struct{ name, version, adapter string }

// model is a family's generated source. Where a tool writes more of it, finish runs that in its folder.
type model struct {
	files  runner.Files
	finish func(dir string) error
}

var families = []family{
	{
		name: "jackson", adapters: []string{"jackson"},
		libraries: []library{
			{"jackson-json", pinned("jackson-databind"), "whichwire.jackson.JacksonJson"},
			{"jackson-cbor", pinned("jackson-dataformat-cbor"), "whichwire.jackson.JacksonCbor"},
			{"jackson-msgpack", pinned("jackson-dataformat-msgpack"), "whichwire.jackson.JacksonMessagePack"},
		},
		model: plainModel(codegen.Jackson),
	},
	{
		name: "gson", adapters: []string{"gson"},
		libraries: []library{{"gson", pinned("gson"), "whichwire.gson.GsonJson"}},
		model:     plainModel(codegen.Gson),
	},
	protobufFamily("protobuf-java", false),
	protobufFamily("protobuf-javalite", true),
	{
		name: "flatbuffers-java", adapters: []string{"flatbuffers"},
		libraries: []library{{"flatbuffers-java", pinned("flatbuffers-java"), "whichwire.flatbuffers.FlatBuffers"}},
		model:     flatModel,
	},
	{
		name: androidMoshi, adapters: []string{"moshi", "okhttp"}, needs: []string{"okhttp"},
		libraries: []library{{androidMoshi, pinned("moshi"), "whichwire.moshi.MoshiJson"}},
		model:     plainModel(codegen.Moshi),
	},
	{
		name: androidWire, adapters: []string{"wire", "okhttp"}, needs: []string{"okhttp"},
		libraries: []library{{androidWire, pinned("wire-runtime-jvm"), "whichwire.wire.Wire"}},
		model:     wireModel,
	},
}

const (
	androidMoshi = "android-moshi"
	androidWire  = "android-wire"
)

func familyNamed(name string) family {
	return families[slices.IndexFunc(families, func(f family) bool { return f.name == name })]
}

// installSets returns the paths of the jars that dependencies.txt lists under those names.
func installSets(ctx context.Context, req runner.Request, names ...string) ([]string, error) {
	var paths []string
	for _, name := range names {
		var artifacts []string
		for line := range strings.Lines(sources.Dependencies) {
			if artifact, found := strings.CutPrefix(line, name+" "); found {
				artifacts = append(artifacts, strings.TrimSpace(artifact))
			}
		}
		installed, err := Install(ctx, req.Progress, name, artifacts...)
		if err != nil {
			return nil, err
		}
		paths = append(paths, installed...)
	}
	return paths, nil
}

// pinned returns the version of the first dependency with that artifact, or that group:artifact.
func pinned(artifact string) string {
	return regexp.MustCompile(`[ :]` + regexp.QuoteMeta(artifact) + `:(\S+)`).FindStringSubmatch(sources.Dependencies)[1]
}

func plainModel(generate func(*workload.Workload) runner.Files) func(context.Context, runner.Request) (model, error) {
	return func(_ context.Context, req runner.Request) (model, error) {
		return model{files: generate(req.Workload)}, nil
	}
}

func protobufFamily(name string, lite bool) family {
	output, adapter := "--java_out=.", "whichwire.protobuf.Protobuf"
	if lite {
		output, adapter = "--java_out=lite:.", "whichwire.protobuf.ProtobufLite"
	}
	return family{
		name: name, adapters: []string{"protobuf"},
		libraries: []library{{name, pinned(name), adapter}},
		model: func(ctx context.Context, req runner.Request) (model, error) {
			program, err := installProtoc(ctx, req.Progress)
			if err != nil {
				return model{}, err
			}
			files, err := codegen.Protobuf(req.Workload, lite)
			return model{files, func(dir string) error { return runProtoc(ctx, program, dir, output) }}, err
		},
	}
}

func runProtoc(ctx context.Context, program, dir, output string) error {
	_, err := child.Output(ctx, dir, nil, program, "--descriptor_set_in="+protoc.DescriptorFile, output, schema.FlatFile)
	return err
}

func wireModel(ctx context.Context, req runner.Request) (model, error) {
	if schema.Features(req.Workload.Schema, req.Workload.Root, nil)["groups"] > 0 {
		return model{}, &runner.Unavailable{Reason: "Wire has no groups", Remedy: "use protobuf-javalite, or make each group a message"}
	}
	jars, err := installSets(ctx, req, "wire-compiler", androidWire, "okhttp")
	return model{codegen.Wire(req.Workload), func(dir string) error {
		compiler := []string{"-cp", joinPaths(jars), "com.squareup.wire.WireCompiler", "--proto_path=" + codegen.WireFolder, "--java_out=" + dir}
		_, err := child.Output(ctx, dir, nil, slices.Concat([]string{"java"}, shortLived, compiler)...)
		return err
	}}, err
}

func flatModel(ctx context.Context, req runner.Request) (model, error) {
	compiler, err := flatc.Find(ctx)
	if err != nil {
		return model{}, err
	}
	// flatc's Java names its own release, and compiles against no other runtime.
	if err := compiler.RequirePinned(); err != nil {
		return model{}, err
	}
	fbs := req.Workload.Schema.FBS(req.Workload.Root)
	files := codegen.FlatBuffers(req.Workload)
	files[flatc.SchemaFile] = []byte(fbs)
	return model{files, func(dir string) error { return compiler.Generate(ctx, dir, fbs, "--java") }}, nil
}
