// Package input reads JSON, NDJSON and CSV, as people save them, into a tree that keeps every digit.
package input

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
)

// Limits on what is read.
const (
	MaxBytes = 512 << 20
	MaxDepth = 500
)

// Document is one file that has been read.
type Document struct {
	Name string
	Root Node
	// Table is set for CSV, whose Root is empty until InferTypes or UseColumns.
	Table    *Table
	text     string
	warnings []results.Warning
	// duplicates are members whose key came twice in one object.
	duplicates []Node
}

// Place names a position as file:line:column. With no text, as for a binary format, it is the byte.
func (d *Document) Place(offset uint32) string {
	if d.text == "" {
		return fmt.Sprintf("%s: byte %d", d.Name, offset)
	}
	return d.Name + ":" + d.position(offset)
}

func (d *Document) position(offset uint32) string {
	before := d.text[:min(int(offset), len(d.text))]
	line := 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	before = before[strings.LastIndexAny(before, "\r\n")+1:]
	return fmt.Sprintf("%d:%d", line, 1+utf8.RuneCountInString(before))
}

// Errorf returns an error about the user's input at a position.
func (d *Document) Errorf(offset uint32, format string, args ...any) error {
	return badinput.Errorf("%s: %s", d.Place(offset), fmt.Sprintf(format, args...))
}

func (d *Document) warning(code, format string, args ...any) results.Warning {
	return results.Warning{Code: code, Message: d.Name + ": " + fmt.Sprintf(format, args...)}
}

// warn must quote no value, since warnings reach results and reports.
func (d *Document) warn(code, format string, args ...any) {
	d.warnings = append(d.warnings, d.warning(code, format, args...))
}

// Warnings names a key only if it is a field's. Any other is a map's, and so is data.
func (d *Document) Warnings(isField func(key string) bool) []results.Warning {
	all := slices.Clone(d.warnings)
	for _, member := range d.duplicates {
		key := "a key"
		if isField(member.Key) {
			key = fmt.Sprintf("the key %.80q", member.Key)
		}
		all = append(all, d.warning("duplicate-key", "%s appears twice in one object, at %s; only its last value is kept", key, d.position(member.Offset)))
	}
	return all
}

// Options settle what a file leaves ambiguous. The zero value detects everything.
type Options struct {
	Encoding  string `yaml:"encoding"`
	Separator string `yaml:"separator"`
	// Decimal is "point" or "comma".
	Decimal string `yaml:"decimal"`
	// HeaderLine is the line that holds the column names, or 0 where there is none.
	HeaderLine *int `yaml:"header_line"`
}

// Extension returns the ending of a file's name in lower case, without any .gz after it.
func Extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// IsData reports whether a path names a data file, or stdin.
func IsData(path string) bool {
	switch Extension(path) {
	case ".json", ".geojson", ".ndjson", ".jsonl", ".csv", ".tsv", ".txt":
		return true
	default:
		return path == "-" || Extension(path) == "" && strings.EqualFold(filepath.Ext(path), ".gz")
	}
}

// ReadAll reads a whole file of at most MaxBytes. It refuses a larger one without reading it.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	tooLarge := badinput.Errorf("%s: the limit is %d MiB; measure one reply, or a part of the file", name, MaxBytes>>20)
	size := int64(0)
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	if size > MaxBytes {
		return nil, tooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(r, MaxBytes+1)); err != nil {
		return nil, Unreadable(name, err)
	}
	if content.Len() > MaxBytes {
		return nil, tooLarge
	}
	return content.Bytes(), nil
}

// Unreadable words a failure to open or read a file.
func Unreadable(name string, err error) error {
	var pathError *os.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	return badinput.Errorf("%s: %v; check the path and its permissions", name, err)
}

// Parse reads a data file. Its name's ending says what it is; failing that, its content does.
// The document keeps content, so the caller must not change it.
func Parse(name string, content []byte, options Options) (*Document, error) {
	content, err := Unpack(name, content)
	if err != nil {
		return nil, err
	}
	doc := &Document{Name: name}
	if err := doc.decodeText(content, options.Encoding); err != nil {
		return nil, err
	}
	if startLine.MatchString(doc.text) { // the headers too were in UTF-16, as PowerShell saves them
		return Parse(name, []byte(doc.text), options.With(Options{Encoding: "utf-8"}))
	}
	trimmed := strings.TrimSpace(doc.text)
	if trimmed == "" {
		return nil, badinput.Errorf("%s:1: the file is empty; give it at least one value", name)
	}
	if err := doc.refuseMarkup(); err != nil {
		return nil, err
	}
	opensJSON := trimmed[0] == '{' || trimmed[0] == '['
	switch Extension(name) {
	case ".json", ".geojson", ".har":
		return doc, doc.readJSON(false)
	case ".ndjson", ".jsonl":
		return doc, doc.readJSON(true)
	case ".csv", ".tsv":
		if opensJSON && jsontext.Value(trimmed).IsValid() {
			return nil, doc.Errorf(0, "this is JSON, not a table, and may be an error from the server; if it is the data, name the file .json")
		}
		return doc, doc.readTable(options)
	}
	if opensJSON || !strings.ContainsAny(trimmed, "\r\n") && jsontext.Value(trimmed).IsValid() {
		return doc, doc.readJSON(false)
	}
	if err := doc.readTable(options); err != nil {
		return nil, err
	}
	if options.Separator == "" && options.HeaderLine == nil && !doc.Table.isPlainTable() {
		return nil, doc.Errorf(0, "this is neither JSON nor plainly a table, and may be an error message or a log; it starts %.60q; save the data alone, or if it is a table, give --header-line or name the file .csv", trimmed)
	}
	return doc, nil
}

// With returns the options, overridden by those that are set in more.
func (o Options) With(more Options) Options {
	return Options{
		cmp.Or(more.Encoding, o.Encoding), cmp.Or(more.Separator, o.Separator),
		cmp.Or(more.Decimal, o.Decimal), cmp.Or(more.HeaderLine, o.HeaderLine),
	}
}
