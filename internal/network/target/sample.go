package target

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"whichwire/internal/input/api"
	"whichwire/internal/sys/badinput"
)

const (
	sampleRequests = 5
	// MostSampleRequests allows for redirects, which only the first request follows.
	MostSampleRequests = sampleRequests + mostRedirects
	// sampleTime is how long a slow endpoint is asked again.
	sampleTime = 5 * time.Second
)

// IsURL tells a live endpoint from a file among the inputs.
func IsURL(input string) bool {
	input = strings.ToLower(input)
	return strings.HasPrefix(input, "http://") || strings.HasPrefix(input, "https://")
}

// Sample GETs the URL a few times, one after another, and returns the calls as a capture would hold them.
func (t *Target) Sample(ctx context.Context) ([]api.Call, error) {
	transport := t.Transport()
	defer transport.CloseIdleConnections()
	transport.Protocols.SetHTTP2(true)
	header := t.Header.Clone()
	for name, value := range map[string]string{"Accept": "application/json, */*;q=0.1", "Accept-Encoding": BrowserCodings} {
		if header.Get(name) == "" {
			header.Set(name, value)
		}
	}
	start, client := time.Now(), t.Client(transport)
	first, err := t.sampleOnce(ctx, client, t.URL(""), header)
	if err != nil {
		return nil, badinput.Errorf("%w", err)
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	calls, size := []api.Call{first}, len(first.Reply.Content)
	for len(calls) < sampleRequests && time.Since(start) < sampleTime && size < MaxBody/sampleRequests {
		next, err := t.sampleOnce(ctx, client, first.URL, header)
		if err != nil { // a rate limit, most likely, and one sample will do
			break
		}
		calls, size = append(calls, next), size+len(next.Reply.Content)
	}
	return calls, ctx.Err()
}

func (t *Target) sampleOnce(ctx context.Context, client *http.Client, url string, header http.Header) (api.Call, error) {
	var stopwatch Stopwatch
	reply, body, err := get(stopwatch.Watch(ctx), client, url, header)
	switch {
	case errors.Is(err, errEvents):
		return api.Call{}, fmt.Errorf("%s: %w; give the URL of an endpoint that answers a GET with JSON", t.Origin(), err)
	case errors.Is(err, errTooLarge):
		return api.Call{}, fmt.Errorf("%s: %w; ask for a smaller page", t, err)
	case err != nil:
		return api.Call{}, t.Unanswered(err)
	}
	var offer Offer
	coding, refused := unpack(&offer, reply, body, nil)
	if refused == nil {
		offer.Body, refused = asJSON(reply, offer.Body)
	}
	if refused != nil {
		if reply.StatusCode == http.StatusNotFound || reply.StatusCode == http.StatusNotAcceptable {
			refused.remedy = "give the whole URL of an endpoint that answers a GET with JSON"
		}
		return api.Call{}, fmt.Errorf("%s: %s; %s", t.Origin(), t.hideSecrets(refused.reason), refused.remedy)
	}
	call := api.Call{
		Method: http.MethodGet, URL: reply.Request.URL.String(), Status: reply.StatusCode,
		Reply: api.Body{
			ContentType: "application/json", ContentEncoding: ContentCoding(coding), Content: offer.Body,
			WireBytes: len(body), HeaderBytes: HeaderBytes("HTTP/1.1 "+reply.Status, reply.Header, reply.TransferEncoding),
		},
		ReplyHeader: http.Header{}, HTTP2: reply.ProtoMajor == 2,
	}
	for _, name := range api.KeptHeaders {
		if values := reply.Header[name]; values != nil {
			call.ReplyHeader[name] = values
		}
	}
	if call.HTTP2 {
		call.Reply.PackedHeaderBytes = repeatedHeaderBytes(reply.Header)
	}
	call.WaitMS, call.RoundTripMS = stopwatch.Milliseconds()
	return call, nil
}

// asJSON takes what a file reader would, whatever its Content-Type. Plain JSON stays as it came, white space and all.
func asJSON(reply *http.Response, body []byte) ([]byte, *refusal) {
	if (api.Body{Content: body}).IsJSON() {
		return body, nil
	}
	doc, err := readJSON(body)
	if err != nil || doc.Table != nil {
		mediaType, _, _ := strings.Cut(reply.Header.Get("Content-Type"), ";")
		return nil, &refusal{
			reason: fmt.Sprintf("the reply isn't JSON: it has status %d, %d bytes and the type %.60q", reply.StatusCode, len(body), mediaType),
			remedy: "give the URL of an endpoint that answers a GET with JSON, and any credentials with --header"}
	}
	return doc.Root.AppendJSON(nil), nil
}
