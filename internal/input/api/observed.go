package api

import "net/http"

// Observed is what recorded calls show of the stack. It is for recognising that stack, and its text must
// reach no output.
type Observed struct {
	// Callers has each kind of caller, the most frequent first.
	Callers []Caller
	// Replies has the KeptHeaders of the replies, once for each stack that they name, the most frequent first.
	Replies []http.Header
}

// Caller is the calls that share a User-Agent and an Accept-Encoding.
type Caller struct {
	UserAgent, AcceptEncoding string
	// HasHeaders is false where the capture holds no request header, so that an empty AcceptEncoding says nothing.
	HasHeaders bool
	// CacheOff is true where it sent "Cache-Control: no-cache", as a browser does with its cache disabled.
	CacheOff bool
	// Share is its part of the calls, from 0 to 1.
	Share float64
}

// Sent is a body as a server sent it.
type Sent struct {
	// Text has the white space and escapes that it had, and is decompressed.
	Text []byte
	// Compression is the coding that it travelled in, or empty. WireBytes is 0 where it isn't known.
	Compression string
	WireBytes   int
}
