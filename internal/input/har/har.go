// Package har reads the calls of an HTTP Archive, as browsers and proxies export one, and writes one.
package har

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/input/api"
	"whichwire/internal/sys/badinput"
)

// Remedy is for a capture that has no JSON bodies.
const Remedy = `export it again with content: open the browser's Network panel before you use the app, turn on "Disable cache", ` +
	`and choose "Export HAR" (Chrome) or "Save All As HAR" (Firefox) before you leave the page; or use whichwire record`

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
	r := newReader(exporter)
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
		calls = append(calls, r.call(&e))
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
