package results

// Endpoint is one reply, or one request body, of an API.
type Endpoint struct {
	// Name is such as "GET /orders/{id}". An endpoint's reply and its request body share it.
	Name      string `json:"name"`
	Direction string `json:"direction"`
	// Payload is its name in the other tables.
	Payload string `json:"payload"`
	// Calls counts the successful calls, and Samples those with a body.
	Calls   int `json:"calls"`
	Samples int `json:"samples"`
	// Compression is as recorded, and "none" where nothing was.
	Compression string `json:"compression"`
	// WireBytes is the mean body as it was sent, over the calls that had one. HeaderBytes is the mean of
	// their headers, after HTTP/2's compression where HTTP2 is set. Each is 0 where the input doesn't show it.
	WireBytes   int  `json:"wire_bytes,omitempty"`
	HeaderBytes int  `json:"header_bytes,omitempty"`
	HTTP2       bool `json:"http2,omitempty"`
	// Unchanged is the share of calls whose reply equals that client's last one for the URL, 304s among
	// them. It is nil where the input can't show it. NotModified is the share that were 304s.
	Unchanged   *float64 `json:"unchanged,omitempty"`
	NotModified float64  `json:"not_modified,omitempty"`
	// ETag is true where the server sends one.
	ETag bool `json:"etag,omitempty"`
	// DeltaBytes is the mean size of a reply that changed, compressed against that client's last one.
	DeltaBytes int `json:"delta_bytes,omitempty"`
	// Unjudged says why the samples can't stand for the endpoint, and how to capture it. Such an endpoint
	// has no payload, and no part in the advice.
	Unjudged string `json:"unjudged,omitempty"`
	// PrettyPrinted is true where most bodies were recorded with line breaks.
	PrettyPrinted bool `json:"pretty_printed,omitempty"`
	// Weight is its part of the API's requests. The replies' weights add up to 1 where every call has one.
	Weight float64 `json:"weight"`
	// ServerMS is the server's own time to answer, as recorded. It is 0 where that isn't known.
	ServerMS  float64 `json:"server_ms"`
	Synthetic bool    `json:"synthetic,omitempty"`

	// The rest comes with a recommendation. Share is its part of the whole API's saving, from 0 to 1.
	Advice  string   `json:"advice,omitempty"`
	Format  string   `json:"format,omitempty"`
	Share   *float64 `json:"share,omitempty"`
	Today   *Outcome `json:"today,omitempty"`
	Advised *Outcome `json:"advised,omitempty"`
}

// LeftOut counts the calls or files of an input that became no endpoint, for one reason.
type LeftOut struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

// Bundle is what a library adds to a web page.
type Bundle struct {
	Language  string `json:"language"`
	Library   string `json:"library"`
	Format    string `json:"format"`
	Bytes     int    `json:"bytes"`
	GzipBytes int    `json:"gzip_bytes"`
}
