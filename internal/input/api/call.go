package api

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/input/secret"
)

// Call is one request with its reply.
type Call struct {
	Method, URL string
	// Status is 0 where no reply came.
	Status         int
	Request, Reply Body
	// Cached is true where the client answered itself.
	Cached bool
	// WaitMS runs from the request's last byte to the reply's first. RoundTripMS is the network's part
	// of that, as opening a connection shows it. Each is 0 where it isn't known.
	WaitMS, RoundTripMS float64
	// RequestHeader and ReplyHeader hold only the KeptHeaders.
	RequestHeader, ReplyHeader http.Header
	// Client tells one user's calls from another's, and holds no secret. It is empty where nothing does.
	Client string
	// HTTP2 is true for HTTP/2 and HTTP/3, which compress headers.
	HTTP2 bool
	// Endpoint is the name that Group gave it, or empty.
	Endpoint string
	// NoHistory is true where the calls before it don't show what its client already had, as with a probe.
	NoHistory bool
}

// Target is the path and query with which to make the call again. Like its headers, the credentials in
// its query stay behind, and so do the masks that record put in their place.
func (c *Call) Target() string {
	address, err := url.Parse(c.URL)
	if err != nil {
		return ""
	}
	kept := slices.DeleteFunc(strings.Split(address.RawQuery, "&"), func(pair string) bool {
		plain, _ := url.PathUnescape(pair)
		name, value, _ := strings.Cut(plain, "=")
		return secret.InQuery(name, value)
	})
	address.RawQuery = strings.Join(kept, "&")
	return address.RequestURI()
}

// KeptHeaders name the stack, the codings and the caching, and hold nothing of a user's.
var KeptHeaders = []string{
	"Accept", "Accept-Encoding", "User-Agent", "Content-Type", "Content-Encoding", "Vary",
	"Cache-Control", "Pragma", "Etag", "If-None-Match", "Last-Modified", "If-Modified-Since", "Age",
	"Server", "Via", "X-Powered-By", "X-Runtime", "X-Cache", "X-Served-By", "Cf-Cache-Status", "X-Amz-Cf-Pop", "X-Amz-Target",
}

const notJSON = "calls that aren't JSON"

var methods = regexp.MustCompile(`^[A-Z]{1,16}$`)

// HasJSON is true where the request or the reply is JSON, or a stream of it.
func (c *Call) HasJSON() bool {
	return c.Reply.IsJSON() || c.Request.IsJSON() || c.Reply.IsStream() || c.Request.IsStream()
}

// whyLeftOut is empty for a call that belongs to an endpoint.
func (c *Call) whyLeftOut() string {
	switch {
	case !methods.MatchString(c.Method):
		return notJSON
	case c.Method == http.MethodOptions || c.Method == http.MethodHead:
		return "preflight and HEAD calls"
	case c.Status == http.StatusNotModified:
		return "" // it names no type, so it goes with the other calls to its path
	case c.Status >= 300 && c.Status < 400:
		return "redirects"
	case c.Status >= 400 || c.Status <= 0:
		return "failed calls"
	case c.Status < 200 || !c.HasJSON():
		return notJSON
	default:
		return ""
	}
}
