// Package contract holds what passes between whichwire and a server in any language: the CONFIG file
// and the ready line. docs/runner-protocol.md describes the exchange.
package contract

import "time"

// The operations, as the command line, the ready line and the metrics name them.
const (
	List     = "list"
	Get      = "get"
	Save     = "save"
	Validate = "validate"
	// Accept takes one of Config.Payloads as a request's body, decodes it, and answers 204.
	Accept = "accept"
)

// PayloadsPath starts the routes of Config.Payloads: GET PayloadsPath/N/SAMPLE, and POST PayloadsPath/N.
const PayloadsPath = "/whichwire/payloads"

// PayloadsService has the same calls over gRPC, as the methods GetN and AcceptN. A get's request is empty,
// and its metadata "sample" picks the sample. An accept's reply is empty.
const PayloadsService = "/whichwire.v1.Payloads/"

// SampleMetadata is that metadata's key.
const SampleMetadata = "sample"

// GeneratedObjects is the Config.Objects of a server that holds the library's values.
const GeneratedObjects = "generated"

// RequestDirection is the Payload.Direction of a request's body.
const RequestDirection = "request"

// Features are the parts of a Config that a server may ignore. It lists those that it honours.
const (
	FeatureTLS      = "tls"
	FeatureFloor    = "floor"
	FeatureStores   = "stores"
	FeatureLog      = "request-log"
	FeaturePayloads = "payloads"
	FeatureObjects  = "objects"
	FeatureBrowser  = "browser"
	FeatureETag     = "etag"
	FeatureAsSent   = "as-sent"
	// FeatureEndpoints is that of a server that answers each payload's own Method and Path.
	FeatureEndpoints = "endpoints"
)

// BadInputStatus is the exit status of a server whose complaint the user can mend.
const BadInputStatus = 2

// StartOnly, in place of CONFIG, makes the Go server end at once and print nothing.
const StartOnly = "--start-only"

// Config is the CONFIG file. It and the files that it names are deleted once the server is ready.
// A server that offers only list and get needs only the first group of keys.
type Config struct {
	Name string `json:"name"`
	// Listen is HOST:PORT. Port 0 asks for a free one.
	Listen string `json:"listen"`
	Routes Routes `json:"routes"`
	Paging Paging `json:"paging"`
	// Formats are in order of preference, JSON first. A server passes over those that it lacks.
	Formats []Format `json:"formats"`
	// Libraries are the user's picks, at most one per format. A server passes over names that it lacks.
	Libraries []string `json:"libraries"`
	// Data maps "json" and "protobuf" to a file with the whole payload in that format.
	Data map[string]string `json:"data"`
	// Keys holds the key of each record, in order. A key that repeats means its first record.
	Keys []string `json:"keys"`

	// Payloads are served and accepted by their position: an API's endpoints, or an upload.
	Payloads []Payload `json:"payloads"`
	// Objects is "plain" where each reply is built from the application's own objects, and each body
	// read into them. It is "generated" where the server holds the library's values.
	Objects string `json:"objects"`
	// Stream lets a framework write JSON as it encodes, with no Content-Length or Server-Timing.
	Stream bool `json:"stream"`
	// Levels maps a Content-Encoding to its level. One that is left out has the framework's default.
	Levels map[string]int `json:"levels"`
	// Compressor names a library that takes the place of the usual one.
	Compressor string `json:"compressor,omitempty"`
	// ETag has each read's reply built and hashed before it is compressed. It gets an ETag, or is a 304
	// where If-None-Match has that tag.
	ETag bool `json:"etag"`
	// AsSent has a JSON reply encoded as usual, and then its sample in Payload.Sent sent in its place.
	AsSent bool `json:"as_sent"`

	// GRPC is nil where gRPC is off.
	GRPC *GRPC `json:"grpc,omitempty"`
	TLS  *TLS  `json:"tls,omitempty"`
	// Floor asks for no codec: each reply is encoded once and kept, and bodies are read and dropped.
	Floor       bool `json:"floor"`
	LogRequests bool `json:"log_requests"`
	// Store is memory, file:PATH or a MongoDB URI, which may hold a password.
	Store string `json:"store"`
	// Schema has one line for each fact that reading a stored record depends on.
	Schema []string `json:"schema"`
	// Browser is nil unless people will use the server.
	Browser *Browser `json:"browser,omitempty"`
	// Envelope is a key that a JSON body may wrap its record in.
	Envelope string `json:"envelope"`
	Rules    []Rule `json:"rules"`
	Limits   Limits `json:"limits"`
}

// PagePath is where a server sends Browser.Page.
const PagePath = "/whichwire"

// Browser is what a server does for web pages.
type Browser struct {
	// Page is an HTML file. It is written once the server is ready, and stays while that runs.
	Page string `json:"page"`
	// Origins is a regular expression. The pages of origins that match may make any call, with credentials.
	Origins string `json:"origins"`
}

// Payload is one message type with its samples.
type Payload struct {
	// Message is the generated type's name.
	Message string `json:"message"`
	// Data maps "json" and "protobuf" to a file of the samples, each after its length as a little-endian uint32.
	Data map[string]string `json:"data"`
	// Sent is a file like those of Data, with each sample's JSON as it was recorded. It may be empty.
	Sent string `json:"sent,omitempty"`
	// Method and Path are the user's own for an endpoint, such as GET and /orders/{id}, and Direction
	// is "reply" or "request". A server may answer those too.
	Method    string `json:"method"`
	Path      string `json:"path"`
	Direction string `json:"direction"`
	// Operation tells apart the endpoints that share a method and a path, as GraphQL's do.
	Operation string `json:"operation,omitempty"`
}

// Routes holds each operation's path. Get has one {id}, which is a whole segment.
type Routes struct {
	List     string `json:"list" yaml:"list"`
	Get      string `json:"get" yaml:"get"`
	Save     string `json:"save" yaml:"save"`
	Validate string `json:"validate" yaml:"validate"`
}

// Paging names the list's query parameters. Each is a decimal integer of 0 or more.
type Paging struct {
	Start string `json:"start" yaml:"start"`
	Limit string `json:"limit" yaml:"limit"`
	// DefaultLimit applies where a request has no limit. 0 means every record.
	DefaultLimit int `json:"default_limit" yaml:"default_limit"`
}

// Format is a wire format and the media types that mean it.
type Format struct {
	Name string `json:"name"`
	// MediaTypes are in lower case, the usual one first. A reply has the one that the client named.
	MediaTypes []string `json:"media_types"`
	// Subtype is its gRPC content subtype.
	Subtype string `json:"subtype"`
}

// GRPC describes the gRPC side.
type GRPC struct {
	Listen string `json:"listen"`
	// Methods maps each operation to its full name, /package.Service/Method.
	Methods map[string]string `json:"methods"`
	// Descriptors is a FileDescriptorSet with those services, for reflection.
	Descriptors []byte `json:"descriptors"`
}

// TLS holds a certificate chain and its key, in PEM.
type TLS struct {
	Certificate string `json:"certificate"`
	Key         string `json:"key"`
}

// Rule limits the field at Path within a record. Rules are sorted by Path. Lengths are in bytes for
// text, and in elements for a list or a map.
type Rule struct {
	Path      string   `json:"path" yaml:"-"`
	Required  bool     `json:"required" yaml:"required"`
	MinLength *int     `json:"min_length,omitempty" yaml:"min_length"`
	MaxLength *int     `json:"max_length,omitempty" yaml:"max_length"`
	Min       *float64 `json:"min,omitempty" yaml:"min"`
	Max       *float64 `json:"max,omitempty" yaml:"max"`
	Pattern   string   `json:"pattern,omitempty" yaml:"pattern"`
	Allowed   []string `json:"allowed,omitempty" yaml:"allowed"`
	// Enum maps an enum field's value names to their numbers.
	Enum map[string]int32 `json:"enum,omitempty" yaml:"-"`
}

// Limits bound what clients can cost.
type Limits struct {
	// BodyBytes is the largest request body, before and after decompression.
	BodyBytes int `json:"body_bytes"`
	// MemoryBytes bounds what saves may add to the memory store.
	MemoryBytes int64 `json:"memory_bytes"`
	// ClientTimeoutMS is how long a client may take to send a request, or to take a part of a reply.
	ClientTimeoutMS int `json:"client_timeout_ms"`
}

// ClientTimeout is ClientTimeoutMS as a duration.
func (l Limits) ClientTimeout() time.Duration {
	return time.Duration(l.ClientTimeoutMS) * time.Millisecond
}

// Ready is the one line that a server prints on stdout, once it listens.
type Ready struct {
	Protocol int    `json:"protocol"`
	Runtime  string `json:"runtime"`
	// HTTP and GRPC are the HOST:PORT that it listens on. GRPC is empty where gRPC is off or not offered.
	HTTP string `json:"http"`
	GRPC string `json:"grpc"`
	// Libraries holds every library that it could use, and Chosen maps each format to the one in use.
	Libraries []Library         `json:"libraries"`
	Chosen    map[string]string `json:"chosen"`

	Operations   []string `json:"operations"`
	Transports   []string `json:"transports"`
	Compressions []string `json:"compressions"`
	Features     []string `json:"features"`
}

// Library is a row of the runner protocol's listing.
type Library struct {
	Name       string   `json:"name"`
	Version    string   `json:"version"`
	Format     string   `json:"format"`
	Operations []string `json:"operations"`
	Traits     []string `json:"traits"`
	Limits     []Limit  `json:"limits"`
}

// Limit declares data that a library can't carry. Such a payload is skipped, not failed.
type Limit struct {
	// Feature is one of the names in schema/features.go.
	Feature string `json:"feature"`
	// Max is the most that the library takes of a counted feature, such as "depth". At 0, any use of
	// the feature is too much.
	Max    int    `json:"max"`
	Reason string `json:"reason"`
}

// Refusal returns the reason why the library can't carry data with these features, or "".
func (l Library) Refusal(features map[string]int) string {
	for _, limit := range l.Limits {
		if features[limit.Feature] > limit.Max {
			return limit.Reason
		}
	}
	return ""
}
