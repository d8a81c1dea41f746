package jvm

import (
	"context"
	"strings"

	"whichwire/internal/lang/generating/flatc"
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
	// adapters is the folder under runners/jvm.
	adapters  string
	libraries []library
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
		name: "jackson", adapters: "jackson",
		libraries: []library{
			{"jackson-json", pinned("jackson-databind"), "whichwire.jackson.JacksonJson"},
			{"jackson-cbor", pinned("jackson-dataformat-cbor"), "whichwire.jackson.JacksonCbor"},
			{"jackson-msgpack", pinned("jackson-dataformat-msgpack"), "whichwire.jackson.JacksonMessagePack"},
		},
		model: plainModel(codegen.Jackson),
	},
	{
		name: "gson", adapters: "gson",
		libraries: []library{{"gson", pinned("gson"), "whichwire.gson.GsonJson"}},
		model:     plainModel(codegen.Gson),
	},
	protobufFamily("protobuf-java", false),
	protobufFamily("protobuf-javalite", true),
	{
		name: "flatbuffers-java", adapters: "flatbuffers",
		libraries: []library{{"flatbuffers-java", pinned("flatbuffers-java"), "whichwire.flatbuffers.FlatBuffers"}},
		model:     flatModel,
	},
}

func (f family) jars() []string {
	var jars []string
	for line := range strings.Lines(sources.Dependencies) {
		if jar, found := strings.CutPrefix(line, f.name+" "); found {
			jars = append(jars, strings.TrimSpace(jar))
		}
	}
	return jars
}

// pinned returns the version of one of the dependencies.
func pinned(artifact string) string {
	_, rest, _ := strings.Cut(sources.Dependencies, ":"+artifact+":")
	return strings.Fields(rest)[0]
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
		name: name, adapters: "protobuf",
		libraries: []library{{name, pinned(name), adapter}},
		model: func(ctx context.Context, req runner.Request) (model, error) {
			protoc, err := installProtoc(ctx, req.Progress)
			if err != nil {
				return model{}, err
			}
			files, err := codegen.Protobuf(req.Workload, lite)
			return model{files, func(dir string) error {
				_, err := child.Output(ctx, dir, nil, protoc, "--descriptor_set_in="+codegen.DescriptorFile, output, schema.FlatFile)
				return err
			}}, err
		},
	}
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
