package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"whichwire/internal/sys/lists"
)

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

// Observe sums up the headers of calls.
func Observe(calls []*Call) (o Observed) {
	for _, alike := range commonest(calls, callerOf) {
		caller := callerOf(alike[0])
		caller.Share = float64(len(alike)) / float64(len(calls))
		o.Callers = append(o.Callers, caller)
	}
	for _, alike := range commonest(calls, stackOf) {
		// A 304 has fewer headers than the reply that it stands for.
		whole := slices.IndexFunc(alike, func(c *Call) bool { return c.Status != http.StatusNotModified })
		if header := alike[max(whole, 0)].ReplyHeader; len(header) > 0 {
			o.Replies = append(o.Replies, header)
		}
	}
	return o
}

func callerOf(call *Call) Caller {
	header := call.RequestHeader
	return Caller{
		UserAgent: header.Get("User-Agent"), AcceptEncoding: strings.Join(header.Values("Accept-Encoding"), ", "),
		HasHeaders: header.Get("User-Agent")+header.Get("Accept")+header.Get("Accept-Encoding") != "",
		CacheOff:   strings.Contains(header.Get("Cache-Control"), "no-cache"),
	}
}

// stackOf goes by only the presence of the headers whose values change from call to call.
func stackOf(call *Call) string {
	header := call.ReplyHeader
	stack := fmt.Sprint(header["Server"], header["X-Powered-By"], len(header["Via"]))
	for _, name := range []string{"X-Runtime", "X-Cache", "X-Served-By", "Cf-Cache-Status", "X-Amz-Cf-Pop"} {
		if header[name] != nil {
			stack += name
		}
	}
	return stack
}

// commonest groups calls by a key, the largest group first.
func commonest[K comparable](calls []*Call, keyOf func(*Call) K) (groups [][]*Call) {
	groups = lists.GroupBy(calls, keyOf)
	slices.SortStableFunc(groups, func(a, b []*Call) int { return len(b) - len(a) })
	return groups
}
