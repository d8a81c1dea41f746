package har

import (
	"cmp"
	"io/fs"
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
		// A worker's own call to the server is another entry.
		ViaWorker any `json:"_fetchedViaServiceWorker"`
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
	TransferSize number `json:"_transferSize"`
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
	// beside holds the bodies that were saved in files of their own.
	beside fs.FS
	// unpacked counts the bytes that came from those files, or from decompressing.
	unpacked int
}

func (r *reader) call(e *entry) api.Call {
	request, response := &e.Request, &e.Response
	if e.isRevalidated() {
		response.Status = http.StatusNotModified
	}
	version, _ := response.HTTPVersion.(string)
	label, isLabelled := e.Client.(string)
	if !isLabelled {
		label = r.headers.client(e)
	}
	call := api.Call{
		Method: strings.ToUpper(request.Method), URL: request.URL, Status: int(response.Status), Cached: r.isCached(e),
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

// isRevalidated knows a 304 that Playwright has saved as the 200 that the page was given.
func (e *entry) isRevalidated() bool {
	asked, answered := e.Request.Headers, e.Response.Headers
	validator := cmp.Or(answered.find("etag"), answered.find("last-modified"))
	isSame := validator != "" && validator == cmp.Or(asked.find("if-none-match"), asked.find("if-modified-since"))
	transferred := e.Response.TransferSize.count()
	return e.Response.Status == http.StatusOK && isSame && transferred > 0 && transferred <= e.Response.headerBytes("200 OK")
}

// isCached is true where the browser's cache or a service worker answered, and no server did.
func (r *reader) isCached(e *entry) bool {
	response := &e.Response
	if response.Status == http.StatusNotModified {
		return false
	}
	nothingCame := response.TransferSize == 0 && response.BodySize <= 0
	if strings.Contains(r.exporter, "Firefox") {
		nothingCame = response.BodySize == 0
	}
	isMarked := e.FromCache == "disk" || e.FromCache == "memory" || e.FromDiskCache == true || response.ViaWorker == true ||
		e.FetchType == "Disk Cache" || e.FetchType == "Memory Cache" || e.FetchType == "Service Worker"
	return isMarked || nothingCame && response.Content.Size > 0
}

func (r *reader) roundTrip(e *entry) float64 {
	// The format counts the TLS handshake as part of connect, but these two don't.
	if strings.Contains(r.exporter, "Firefox") || strings.Contains(r.exporter, "mitmproxy") {
		return float64(max(e.Timings.Connect, 0))
	}
	return float64(max(e.Timings.Connect-max(e.Timings.SSL, 0), 0))
}

// wireBytes takes the surest sign of a body's length as it was sent.
func (r *reader) wireBytes(m side, c content, body api.Body) int {
	if body.WireBytes > 0 {
		return body.WireBytes
	}
	if length, err := strconv.Atoi(m.Headers.find("content-length")); err == nil && length > 0 {
		return length
	}
	plain := max(body.Size, len(body.Content))
	if body.ContentEncoding == "" && plain > 0 {
		return plain // the browsers' own figures count the framing of chunks too
	}
	stated, transferred := m.BodySize.count(), m.TransferSize.count()-cmp.Or(body.PackedHeaderBytes, body.HeaderBytes)
	if strings.Contains(r.exporter, "Firefox") {
		stated -= m.HeadersSize.count() // its bodySize is all that was transferred
	}
	signs := []int{stated, transferred, plain - c.Compression.count()}
	if body.PackedHeaderBytes > 0 { // a bodySize may then be the transfer less the headers as text
		transferred -= frameHeader * (1 + transferred/largestFrame)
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
