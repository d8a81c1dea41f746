// Package har reads the calls of an HTTP Archive, as browsers and proxies export one, and writes one.
package har

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/input/api"
	"whichwire/internal/sys/badinput"
)

// Remedy is for a capture that has no JSON bodies.
const Remedy = `export it again with content: open the browser's Network panel before you use the app, turn on "Disable cache", ` +
	`and choose "Export HAR" (Chrome) or "Save All As HAR" (Firefox) before you leave the page; or use whichwire record`

// entry has only the members that are used, since exporters disagree on the types of the rest.
type entry struct {
	Request struct {
		Method   string   `json:"method"`
		URL      string   `json:"url"`
		Headers  []header `json:"headers"`
		PostData content  `json:"postData"`
	} `json:"request"`
	Response struct {
		Status  number   `json:"status"`
		Headers []header `json:"headers"`
		Content content  `json:"content"`
	} `json:"response"`
	Timings struct {
		Connect number `json:"connect"`
		SSL     number `json:"ssl"`
		Wait    number `json:"wait"`
	} `json:"timings"`
	// FromCache is Chrome's mark, and FetchType Safari's.
	FromCache any `json:"_fromCache"`
	FetchType any `json:"_fetchType"`
}

// number may be written in quotes or with a fraction. Anything else counts as not recorded.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	if parsed, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64); err == nil && math.Abs(parsed) < math.MaxInt32 {
		*n = number(parsed)
	}
	return nil
}

type header struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

type content struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Encoding string `json:"encoding"`
}

type creator struct {
	Name string `json:"name"`
}

func newDecoder(text string) *jsontext.Decoder {
	return jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// toEntries reads up to the first of log.entries, and returns the name of the exporter if that came first.
func toEntries(d *jsontext.Decoder) (exporter string, found bool) {
	var by creator
	for _, wanted := range []string{"log", "entries"} {
		if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
			return "", false
		}
		for {
			name, err := d.ReadToken()
			if err != nil || name.Kind() != '"' {
				return "", false
			}
			if name.String() == wanted {
				break
			}
			if name.String() == "creator" {
				err = json.UnmarshalDecode(d, &by)
			} else {
				err = d.SkipValue()
			}
			if err != nil {
				return "", false
			}
		}
	}
	open, err := d.ReadToken()
	return by.Name, err == nil && open.Kind() == '['
}

// Is knows a HAR by its log.entries, the first of which has a request.
func Is(text string) bool {
	const start = 4096
	if !strings.Contains(text[:min(len(text), start)], `"log"`) {
		return false
	}
	d := newDecoder(text)
	exporter, found := toEntries(d)
	if !found || exporter != "" {
		return found
	}
	var first entry
	return json.UnmarshalDecode(d, &first) == nil && first.Request.URL != ""
}

// Read returns the calls in the order of the file. An entry that can't be read is a call with no address.
func Read(name, text string) (calls []api.Call, err error) {
	d := newDecoder(text)
	exporter, found := toEntries(d)
	if !found {
		return nil, badinput.Errorf("%s: this isn't a HAR, since it has no log.entries; export it again, or give --as data", name)
	}
	// The format counts the TLS handshake as part of connect, but these two don't.
	tlsApart := strings.Contains(exporter, "Firefox") || strings.Contains(exporter, "mitmproxy")
	for d.PeekKind() != ']' {
		if len(calls) == api.MaxCalls {
			return nil, badinput.Errorf("%s: the limit is %d entries; record a shorter session", name, api.MaxCalls)
		}
		raw, err := d.ReadValue()
		if err != nil {
			return nil, explain(name, text, err)
		}
		var e entry
		if json.Unmarshal(raw, &e, d.Options()) != nil {
			e = entry{}
		}
		calls = append(calls, e.call(tlsApart))
	}
	return calls, nil
}

// explain quotes nothing of the file, as the library's message would.
func explain(name, text string, err error) error {
	var syntax *jsontext.SyntacticError
	if errors.Is(err, io.ErrUnexpectedEOF) || !errors.As(err, &syntax) {
		return badinput.Errorf("%s: the capture ends too soon; the file may be cut off, so export it again", name)
	}
	line := 1 + strings.Count(text[:syntax.ByteOffset], "\n")
	return badinput.Errorf("%s:%d: not valid JSON at byte %d; mend it there, or export the capture again", name, line, syntax.ByteOffset)
}

func (e *entry) call(tlsApart bool) api.Call {
	roundTrip := e.Timings.Connect
	if !tlsApart {
		roundTrip -= max(e.Timings.SSL, 0)
	}
	return api.Call{
		Method: strings.ToUpper(e.Request.Method), URL: e.Request.URL, Status: int(e.Response.Status),
		Request: e.Request.PostData.body(e.Request.Headers), Reply: e.Response.Content.body(e.Response.Headers),
		Cached: e.FromCache == "disk" || e.FromCache == "memory" || e.FetchType == "Disk Cache" || e.FetchType == "Memory Cache",
		WaitMS: float64(max(e.Timings.Wait, 0)), RoundTripMS: float64(max(roundTrip, 0)),
	}
}

// body keeps no content but JSON, since most of a capture is scripts and images.
func (c content) body(headers []header) api.Body {
	body := api.Body{
		ContentType: cmp.Or(find(headers, "content-type"), c.MimeType), ContentEncoding: find(headers, "content-encoding"),
		Content: []byte(c.Text),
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

func find(headers []header, name string) string {
	for _, h := range headers {
		if value, isText := h.Value.(string); isText && strings.EqualFold(h.Name, name) {
			return value
		}
	}
	return ""
}
