// Package har reads the calls of an HTTP Archive, as browsers and proxies export one.
package har

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/sys/badinput"
)

// Remedy is for a capture that has no JSON bodies.
const Remedy = `export it again with content: empty the browser's cache, open its Network panel before you use the app, ` +
	`and choose "Export HAR" (Chrome) or "Save All As HAR" (Firefox) before you leave the page; or use whichwire record`

type creator struct {
	Name string `json:"name"`
}

func newDecoder(from io.Reader, allowsInvalidUTF8 bool) *jsontext.Decoder {
	return jsontext.NewDecoder(from, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(allowsInvalidUTF8))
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
	d := newDecoder(strings.NewReader(text), true)
	exporter, found := toEntries(d)
	if !found || exporter != "" {
		return found
	}
	var first entry
	return json.UnmarshalDecode(d, &first) == nil && first.Request.URL != ""
}

// Capture is what one file holds.
type Capture struct {
	// Calls are in the order of the file. An entry that can't be read is a call with no address.
	Calls []api.Call
	// Bytes is its size, with all that was unpacked for it.
	Bytes int
	// Attached are the paths of the bodies that were saved beside it.
	Attached []string
}

// Read takes a HAR's text. Bodies in files of their own are looked for in beside, which may be nil.
func Read(name, text string, beside fs.FS) (*Capture, error) {
	capture, err := read(name, newDecoder(strings.NewReader(text), true), beside)
	var syntax *jsontext.SyntacticError
	if errors.As(err, &syntax) {
		return nil, explain(name, text, syntax)
	}
	return capture, err
}

func read(name string, d *jsontext.Decoder, beside fs.FS) (*Capture, error) {
	exporter, found := toEntries(d)
	if !found {
		return nil, badinput.Errorf("%s: this isn't a HAR, since it has no log.entries; export it again, or give --as data", name)
	}
	r := &reader{exporter: exporter, headers: newHeaderReader(), beside: beside}
	var calls []api.Call
	var attached []string
	for d.PeekKind() != ']' {
		if len(calls) == api.MaxCalls {
			return nil, badinput.Errorf("%s: the limit is %d entries; record a shorter session", name, api.MaxCalls)
		}
		e, err := readEntry(d)
		if err != nil {
			return nil, err
		}
		calls = append(calls, r.call(e))
		for _, file := range []string{e.Request.PostData.File, e.Response.Content.File} {
			if file != "" {
				attached = append(attached, filepath.Join(filepath.Dir(name), file))
			}
		}
		if r.unpacked > input.MaxBytes {
			return nil, badinput.Errorf("%s: its bodies unpack to more than the limit of %d MiB; record a shorter session", name, input.MaxBytes>>20)
		}
	}
	return &Capture{calls, int(d.InputOffset()) + r.unpacked, attached}, nil
}

// readEntry returns an empty entry for JSON of another shape.
func readEntry(d *jsontext.Decoder) (*entry, error) {
	e, depth := &entry{}, d.StackDepth()
	e.Response.BodySize, e.Response.TransferSize = -1, -1 // a 0 there marks a cache hit
	err := json.UnmarshalDecode(d, e)
	if _, isMisshapen := errors.AsType[*json.SemanticError](err); !isMisshapen {
		return e, err
	}
	for d.StackDepth() > depth {
		if _, err := d.ReadToken(); err != nil {
			return nil, err
		}
	}
	return &entry{}, nil
}

// explain quotes nothing of the file, as the library's message would.
func explain(name, text string, syntax *jsontext.SyntacticError) error {
	if errors.Is(syntax, io.ErrUnexpectedEOF) {
		return badinput.Errorf("%s: the capture ends too soon; the file may be cut off, so export it again", name)
	}
	line := 1 + strings.Count(text[:syntax.ByteOffset], "\n")
	return badinput.Errorf("%s:%d: not valid JSON at byte %d; mend it there, or export the capture again", name, line, syntax.ByteOffset)
}
