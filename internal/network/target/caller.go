package target

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"whichwire/internal/input/api"
)

// BrowserCodings is the Accept-Encoding of Chromium and Firefox.
const BrowserCodings = "gzip, deflate, br, zstd"

// Caller sends GETs to the target, one at a time, and follows no redirect.
type Caller struct{ transport *http.Transport }

// Caller returns one that must be closed.
func (t *Target) Caller() *Caller { return &Caller{t.Transport()} }

// Close ends its connections.
func (c *Caller) Close() { c.transport.CloseIdleConnections() }

// Get returns the call as a capture would hold it. Of a stream, by its type or by the caller's word, it reads
// only the first byte. With an error, the call has a status if the headers came.
func (c *Caller) Get(ctx context.Context, url string, header http.Header, isStream bool) (api.Call, error) {
	call := api.Call{Method: http.MethodGet, URL: url}
	var stopwatch Stopwatch
	request, err := NewRequest(stopwatch.Watch(ctx), http.MethodGet, url, header, nil)
	if err != nil {
		return call, err
	}
	reply, err := c.transport.RoundTrip(request)
	if err != nil {
		return call, err
	}
	defer reply.Body.Close()
	call.Status, call.ReplyHeader = reply.StatusCode, reply.Header
	call.WaitMS, call.RoundTripMS = stopwatch.Milliseconds()
	call.Reply = api.Body{ContentType: reply.Header.Get("Content-Type"), ContentEncoding: reply.Header.Get("Content-Encoding")}
	if isStream || call.Reply.IsStream() {
		call.Reply.Content, err = firstByte(reply)
		return call, err
	}
	body, err := readBody(reply)
	if err != nil || len(body) == 0 {
		return call, err
	}
	call.Reply.WireBytes = len(body)
	call.Reply.Content, err = Decompress(call.Reply.ContentEncoding, body)
	if err != nil && !errors.Is(err, errTooLarge) {
		err = fmt.Errorf("the body isn't what its Content-Encoding says: %w", err)
	}
	return call, err
}

// firstByte looks past gzip's header, which comes even while the data is held back.
func firstByte(reply *http.Response) (_ []byte, err error) {
	var body io.Reader = reply.Body
	if reply.Header.Get("Content-Encoding") == "gzip" {
		if body, err = gzip.NewReader(body); err != nil {
			return nil, err
		}
	}
	return io.ReadAll(io.LimitReader(body, 1))
}
