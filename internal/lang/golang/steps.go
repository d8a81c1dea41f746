package golang

import (
	"cmp"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/runner"
)

var (
	//go:embed steps/compression.go
	compressionSteps []byte
	//go:embed steps/libraries.go
	librarySteps []byte
	//go:embed steps/grpc.go
	grpcSteps []byte
)

// quoted is a package that a step uses. prefix starts the names of its steps and their functions.
type quoted struct{ prefix, imports string }

var quotedCompressors = map[string]quoted{
	"gzip":             {"gzip", `"compress/gzip"`},
	compress.Klauspost: {"klauspost", `klauspost "github.com/klauspost/compress/gzip"`},
	"zstd":             {"zstd", `"github.com/klauspost/compress/zstd"`},
	"br":               {"br", `"github.com/andybalholm/brotli"`},
}

// writerTypes has the type that each of quotedCompressors writes with, by its prefix.
var writerTypes = map[string]string{"gzip": "*gzip.Writer", "klauspost": "*klauspost.Writer", "zstd": "*zstd.Encoder", "br": "*brotli.Writer"}

var quotedLibraries = map[string]quoted{
	"encoding/json":       {"std", `"encoding/json"`},
	"json-v2":             {"jsonv2", `jsonv2 "github.com/go-json-experiment/json" and jsonv1 "github.com/go-json-experiment/json/v1"`},
	"goccy":               {"goccy", `goccy "github.com/goccy/go-json"`},
	"sonic":               {"sonic", `"github.com/bytedance/sonic"`},
	"protojson":           {"protojson", `"google.golang.org/protobuf/encoding/protojson"`},
	"protobuf-go":         {"protobuf", `"google.golang.org/protobuf/proto"`},
	"vtprotobuf":          {"vt", "the generated package as pb"},
	"fxamacker-cbor":      {"cbor", `"github.com/fxamacker/cbor/v2"`},
	"vmihailenco-msgpack": {"msgpack", `"github.com/vmihailenco/msgpack/v5"`},
}

// change quotes package steps with one runner.Change's values filled in.
type change struct{ runner.Change }

func nextSteps(wanted runner.Change) (steps []string) {
	c := change{wanted}
	if c.To.Format != c.From.Format || c.To.ServerLibrary != c.From.ServerLibrary {
		steps = append(steps, c.generate()...)
	}
	if c.To.Transport == results.GRPC {
		return append(steps, c.grpc()...)
	}
	if c.To.Format != c.From.Format || c.To.ServerLibrary != c.From.ServerLibrary {
		steps = append(steps, c.library())
	}
	if c.To.Format != c.From.Format {
		steps = append(steps, c.negotiate())
	}
	if c.To.Coding != c.From.Coding {
		steps = append(steps, c.compression())
	}
	return steps
}

func (c change) upload() bool { return c.Direction == results.Request }

func (c change) quote(source []byte, name string, replacements ...string) string {
	if c.MinBytes == 0 {
		replacements = append(replacements, "len(body) < theMinBytes || ", "")
	}
	message := cmp.Or(c.Message, "Message")
	return "\n" + strings.TrimSpace(runner.Excerpt(source, name, append(replacements,
		"theCoding", strconv.Quote(c.To.Compression), "theLevel", strconv.Itoa(c.level()), "theMinBytes", strconv.Itoa(c.MinBytes),
		"theMediaType", strconv.Quote(c.MediaType), "theStruct", message, "theMessage", "pb."+message, "theVTMessage", "pb."+message,
		"VTProto", "Proto")...))
}

func (c change) level() int {
	usual, _ := compress.Named(c.To.Compression)
	return cmp.Or(c.To.Level, usual.Level)
}

func (c change) generate() []string {
	const convert = " Write toProto and fromProto, which copy between your structs and those types."
	switch {
	case c.To.ServerLibrary == "vtprotobuf":
		return []string{"Generate Go types from the .proto with protoc-gen-go and protoc-gen-go-vtproto (features=marshal+unmarshal+size)." + convert}
	case c.To.Format == format.Protobuf || c.To.Format == format.ProtoJSON:
		return []string{"Generate Go types from the .proto with protoc-gen-go." + convert}
	case c.To.Format == format.FlatBuffers:
		return []string{"Generate Go code from the .fbs with flatc --go --gen-object-api. It has no verifier, and is slower than the code that was measured."}
	default:
		return nil
	}
}

func (c change) library() string {
	verb, suffix := "encode", "Encode"
	if c.upload() {
		verb, suffix = "decode", "Decode"
	}
	library, known := quotedLibraries[c.To.ServerLibrary]
	if !known {
		return fmt.Sprintf("Write a function %s that calls %s.", verb, c.To.ServerLibrary)
	}
	return fmt.Sprintf("Import %s, and %s with it:", library.imports, verb) +
		c.quote(librarySteps, library.prefix+" "+verb, library.prefix+suffix, verb)
}

func (c change) negotiate() string {
	if c.upload() {
		return "Read bodies by their Content-Type, so that clients that still send JSON keep working:" + c.quote(librarySteps, "negotiate request")
	}
	return fmt.Sprintf("Send %s only to clients that ask for it, and JSON to the rest:", c.MediaType) + c.quote(librarySteps, "negotiate reply")
}

func (c change) compression() string {
	if c.To.Compression == compress.None {
		return "Turn compression off for these bodies."
	}
	if c.upload() {
		library := quotedCompressors[c.To.Compression]
		return fmt.Sprintf("Import %s, and read bodies with receive, since net/http undoes no Content-Encoding by itself:", library.imports) +
			c.quote(compressionSteps, library.prefix+" reader", library.prefix+"Reader", "newReader") + "\n" + c.quote(compressionSteps, "receive")
	}
	library := quotedCompressors[cmp.Or(c.To.Compressor, c.To.Compression)]
	return fmt.Sprintf("Import %s, and write replies with send, after setting their Content-Type:", library.imports) +
		c.quote(compressionSteps, library.prefix+" writer", library.prefix+"Writer", "newWriter") + "\n" + c.quote(compressionSteps, "send", "theWriter", writerTypes[library.prefix])
}

func (c change) grpc() (steps []string) {
	if c.From.Transport != results.GRPC {
		steps = append(steps, "Add a service to the .proto, generate it with protoc-gen-go-grpc, and serve it on a port beside the JSON one. "+
			"A client refuses a reply over 4 MiB until its own limit is raised:"+c.quote(grpcSteps, "grpc"))
	}
	if c.To.Format != format.Protobuf || c.To.ServerLibrary != "protobuf-go" {
		steps = append(steps, fmt.Sprintf("Register a codec that calls %s with encoding.RegisterCodecV2, since grpc-go's own calls protobuf-go.", c.To.ServerLibrary))
	}
	if c.To.Compression == compress.None {
		return steps
	}
	const clients = " The server then answers with gzip each client that compresses its own request"
	if c.To.Compressor != "" {
		return append(steps, fmt.Sprintf(`Register a compressor named "gzip" with encoding.RegisterCompressor, whose writers are those of `+
			`"github.com/klauspost/compress/gzip" at level %d.`+clients+".", c.level()))
	}
	return append(steps, `Import "google.golang.org/grpc/encoding/gzip", and call useGzip before serving.`+clients+":"+c.quote(grpcSteps, "grpc gzip"))
}
