package har

import (
	"cmp"
	"encoding/base64"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"whichwire/internal/input/api"
)

// entry has only the members that are used, since exporters disagree on the types of the rest.
type entry struct {
	Request struct {
		side
		Method   string  `json:"method"`
		URL      string  `json:"url"`
		PostData content `json:"postData"`
	} `json:"request"`
	Response struct {
		side
		Status  number  `json:"status"`
		Content content `json:"content"`
	} `json:"response"`
	Timings struct {
		Connect number `json:"connect"`
		SSL     number `json:"ssl"`
		Wait    number `json:"wait"`
	} `json:"timings"`
	// Client is our recorder's label, and ClientAddress what Fiddler has.
	Client        any `json:"_client"`
	ClientAddress any `json:"clientIPAddress"`
	// FromCache and FromDiskCache are Chrome's marks, and FetchType Safari's.
	FromCache     any `json:"_fromCache"`
	FromDiskCache any `json:"_fromDiskCache"`
	FetchType     any `json:"_fetchType"`
}

// side has the members that a request and a response share.
type side struct {
	HTTPVersion any     `json:"httpVersion"`
	Headers     headers `json:"headers"`
	HeadersSize number  `json:"headersSize"`
	BodySize    number  `json:"bodySize"`
	// TransferSize counts the headers too.
	TransferSize *number `json:"_transferSize"`
}

type content struct {
	MimeType    string `json:"mimeType"`
	Text        string `json:"text"`
	Encoding    string `json:"encoding"`
	Size        number `json:"size"`
	Compression number `json:"compression"`
}

// number may be written in quotes or with a fraction. Anything else counts as not recorded.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	if parsed, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64); err == nil && math.Abs(parsed) < math.MaxInt32 {
		*n = number(parsed)
	}
	return nil
}

// count is 0 for the -1 that stands for "not known".
func (n number) count() int { return int(max(n, 0)) }

var multiplexed = regexp.MustCompile(`(?i)^(h|http/)[23]`)

// reader turns one file's entries into calls.
type reader struct {
	exporter string
	headers  headerReader
}

func newReader(exporter string) *reader {
	return &reader{exporter: exporter, headers: newHeaderReader()}
}

func (r *reader) call(e *entry) api.Call {
	request, response := &e.Request, &e.Response
	version, _ := response.HTTPVersion.(string)
	label, isLabelled := e.Client.(string)
	if !isLabelled {
		label = r.headers.client(e)
	}
	call := api.Call{
		Method: strings.ToUpper(request.Method), URL: request.URL, Status: int(response.Status), Cached: e.isCached(),
		WaitMS: float64(max(e.Timings.Wait, 0)), RoundTripMS: r.roundTrip(e),
		RequestHeader: r.headers.kept(request.Headers), ReplyHeader: r.headers.kept(response.Headers),
		Client: label, HTTP2: multiplexed.MatchString(version),
		// Our recorder once kept nothing that tells its clients apart.
		NoHistory: r.exporter == "whichwire" && !isLabelled && request.Headers.find("user-agent") == "",
	}
	call.Request = r.body(request.side, request.PostData)
	call.Reply = r.body(response.side, response.Content)
	call.Request.HeaderBytes = request.headerBytes(request.Method + " " + request.URL)
	call.Reply.HeaderBytes = response.headerBytes("200 " + http.StatusText(call.Status))
	if call.HTTP2 {
		call.Request.PackedHeaderBytes, call.Reply.PackedHeaderBytes = r.headers.packed(e)
	}
	call.Request.WireBytes = r.wireBytes(request.side, request.PostData, call.Request)
	if call.Status != http.StatusNotModified {
		call.Reply.WireBytes = r.wireBytes(response.side, response.Content, call.Reply)
	}
	return call
}

// isCached is true where the browser's cache or a service worker answered, and no server did.
func (e *entry) isCached() bool {
	if e.Response.Status == http.StatusNotModified {
		return false
	}
	nothingCame := e.Response.TransferSize != nil && *e.Response.TransferSize == 0 && e.Response.BodySize <= 0 && e.Response.Content.Size > 0
	return nothingCame || e.FromCache == "disk" || e.FromCache == "memory" || e.FromDiskCache == true ||
		e.FetchType == "Disk Cache" || e.FetchType == "Memory Cache" || e.FetchType == "Service Worker"
}

func (r *reader) roundTrip(e *entry) float64 {
	// The format counts the TLS handshake as part of connect, but these two don't.
	if strings.Contains(r.exporter, "Firefox") || strings.Contains(r.exporter, "mitmproxy") {
		return float64(max(e.Timings.Connect, 0))
	}
	return float64(max(e.Timings.Connect-max(e.Timings.SSL, 0), 0))
}

// body keeps no content but JSON, since most of a capture is scripts and images.
func (r *reader) body(m side, c content) api.Body {
	body := api.Body{
		ContentType: cmp.Or(m.Headers.find("content-type"), c.MimeType), ContentEncoding: m.Headers.find("content-encoding"),
		Content: []byte(c.Text), Size: c.Size.count(),
	}
	if c.Encoding == "base64" {
		// Text that isn't base64 after all is left to be judged as JSON.
		if decoded, err := base64.StdEncoding.DecodeString(c.Text); err == nil {
			body.Content = decoded
		}
	}
	if !body.IsJSON() {
		body.Content = nil
	}
	return body
}

// wireBytes takes the surest sign of a body's length as it was sent.
func (r *reader) wireBytes(m side, c content, body api.Body) int {
	if length, err := strconv.Atoi(m.Headers.find("content-length")); err == nil && length > 0 {
		return length
	}
	plain := max(body.Size, len(body.Content))
	if body.ContentEncoding == "" && plain > 0 {
		return plain // the browsers' own figures count the framing of chunks too
	}
	stated, transferred := m.BodySize.count(), 0
	if strings.Contains(r.exporter, "Firefox") {
		stated -= m.HeadersSize.count()
	}
	if m.TransferSize != nil {
		transferred = m.TransferSize.count() - cmp.Or(body.PackedHeaderBytes, body.HeaderBytes)
	}
	signs := []int{stated, transferred, plain - c.Compression.count()}
	if body.PackedHeaderBytes > 0 { // a bodySize may then be the transfer less the headers as text
		signs = []int{transferred, stated, plain - c.Compression.count()}
	}
	for _, length := range signs {
		// Some exporters give the decompressed length again.
		if length > 0 && length != plain {
			return length
		}
	}
	return 0
}
