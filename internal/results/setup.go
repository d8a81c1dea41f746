package results

import "strconv"

// The transports of a Setup.
const (
	HTTP1 = "http1"
	GRPC  = "grpc"
)

// GRPCLimit is the largest message, in bytes, that a gRPC client takes by default.
const GRPCLimit = 4 << 20

// The directions in which a payload travels.
const (
	Reply   = "reply"
	Request = "request"
)

// What a server's code holds before it encodes, and after it decodes.
const (
	// Plain objects are the application's own, so building a library's value from them counts.
	Plain = "plain"
	// Generated objects are the library's own, ready to encode.
	Generated = "generated"
)

// Setup is one whole way to send a payload: what a team deploys.
type Setup struct {
	Format    string `json:"format"`
	Transport string `json:"transport"`
	Coding
	ServerLibrary string `json:"server_library"`
	ClientLibrary string `json:"client_library"`
	Handling
}

// Handling is what a server does with a reply besides encoding and compressing it.
type Handling struct {
	// AsSent is true for JSON with the white space and escapes that were recorded, in place of minified.
	AsSent bool `json:"as_sent,omitempty"`
	// Validation is ETag or NotModified, and empty where the server sends no ETag.
	Validation string `json:"validation,omitempty"`
}

// The Validation of a reply.
const (
	// ETag is a whole reply that the server has hashed.
	ETag = "etag"
	// NotModified is a 304: the server has built and hashed the reply, and the client has it already.
	NotModified = "not-modified"
)

// Coding is a compression as it is deployed.
type Coding struct {
	// Compression is "none" or a Content-Encoding.
	Compression string `json:"compression"`
	// Level is 0 for no compression, and where the level isn't known.
	Level int `json:"level"`
	// Compressor names a library that takes the place of the server's usual one.
	Compressor string `json:"compressor,omitempty"`
}

// Uncompressed is the Coding that leaves a body as it is.
var Uncompressed = Coding{Compression: "none"}

// String spells a coding as the flags take it: gzip, gzip:1 or klauspost-gzip:6.
func (c Coding) String() string {
	text := c.Compression
	if c.Compressor != "" {
		text = c.Compressor + "-" + text
	}
	if c.Level > 0 {
		text += ":" + strconv.Itoa(c.Level)
	}
	return text
}
