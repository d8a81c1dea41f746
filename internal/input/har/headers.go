package har

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http2/hpack"

	"whichwire/internal/input/api"
)

// HTTP/2 sends headers and bodies in frames.
const frameHeader, largestFrame = 9, 16 << 10

type header struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

func (h header) text() string {
	text, _ := h.Value.(string)
	return text
}

type headers []header

func (all headers) find(name string) string {
	for _, h := range all {
		if strings.EqualFold(h.Name, name) {
			return h.text()
		}
	}
	return ""
}

// headerBytes is the length of the start line and the headers as HTTP/1.1 text, or 0 where none was saved.
func (m side) headerBytes(start string) int {
	if m.HeadersSize > 0 || len(m.Headers) == 0 {
		return m.HeadersSize.count()
	}
	length := len(start) + len(" HTTP/1.1\r\n\r\n")
	for _, h := range m.Headers {
		if !strings.HasPrefix(h.Name, ":") {
			length += len(h.Name) + len(": \r\n") + len(h.text())
		}
	}
	return length
}

// headerReader has what the headers of earlier entries have left behind.
type headerReader struct {
	// shared holds each distinct set of kept headers once, since most calls repeat one.
	shared map[string]http.Header
	// tables has HPACK's state for each host and direction.
	tables map[string]*hpack.Encoder
	block  *bytes.Buffer
	// renewed leads from a cookie that a server set to the first one that it replaced.
	renewed map[string]string
}

func newHeaderReader() headerReader {
	return headerReader{shared: map[string]http.Header{}, tables: map[string]*hpack.Encoder{}, block: &bytes.Buffer{}, renewed: map[string]string{}}
}

func (r headerReader) kept(all headers) http.Header {
	kept, key := http.Header{}, ""
	for _, h := range all {
		if name := http.CanonicalHeaderKey(h.Name); slices.Contains(api.KeptHeaders, name) {
			kept[name] = append(kept[name], h.text())
			key += name + ":" + h.text() + "\n"
		}
	}
	if r.shared[key] == nil {
		r.shared[key] = kept
	}
	return r.shared[key]
}

// packed compresses the headers as HTTP/2 does on one connection to the host.
func (r headerReader) packed(e *entry) (request, reply int) {
	address, err := url.Parse(e.Request.URL)
	if err != nil {
		return 0, 0
	}
	request = r.pack("to "+address.Host, header{":path", address.RequestURI()}, e.Request.Headers)
	reply = r.pack("from "+address.Host, header{":status", strconv.Itoa(e.Response.Status.count())}, e.Response.Headers)
	return request, reply
}

func (r headerReader) pack(way string, first header, rest headers) int {
	if len(rest) == 0 {
		return 0
	}
	if r.tables[way] == nil {
		r.tables[way] = hpack.NewEncoder(r.block)
	}
	if rest.find(first.Name) == "" {
		rest = append(headers{first}, rest...)
	}
	r.block.Reset()
	for _, h := range rest {
		_ = r.tables[way].WriteField(hpack.HeaderField{Name: strings.ToLower(h.Name), Value: h.text()}) // a buffer takes all
	}
	return frameHeader + r.block.Len()
}

// clientSeed is new in each process, so that a label can't be checked against a guess at the secret.
var clientSeed = maphash.MakeSeed()

// client labels the sender by its credentials, address and User-Agent.
func (r headerReader) client(e *entry) string {
	marks := r.cookies(e)
	for _, name := range []string{"authorization", "x-api-key", "x-forwarded-for", "x-real-ip", "user-agent"} {
		marks = append(marks, e.Request.Headers.find(name))
	}
	address, _ := e.ClientAddress.(string)
	all := strings.TrimSpace(strings.Join(append(marks, address), "\n"))
	if all == "" {
		return ""
	}
	return fmt.Sprintf("%x", maphash.String(clientSeed, all))
}

// cookies returns each of the request's as it first was, since some servers renew one with every reply.
func (r headerReader) cookies(e *entry) (cookies []string) {
	first := map[string]string{}
	for _, h := range e.Request.Headers {
		if !strings.EqualFold(h.Name, "cookie") {
			continue
		}
		for cookie := range strings.SplitSeq(h.text(), ";") {
			cookie = strings.TrimSpace(cookie)
			if earlier, isRenewed := r.renewed[cookie]; isRenewed {
				cookie = earlier
			}
			name, _, _ := strings.Cut(cookie, "=")
			first[name] = cookie
			cookies = append(cookies, cookie)
		}
	}
	for _, h := range e.Response.Headers {
		if !strings.EqualFold(h.Name, "set-cookie") {
			continue
		}
		cookie, _, _ := strings.Cut(h.text(), ";")
		if name, _, _ := strings.Cut(cookie, "="); first[name] != "" {
			r.renewed[cookie] = first[name]
		}
	}
	slices.Sort(cookies)
	return cookies
}
