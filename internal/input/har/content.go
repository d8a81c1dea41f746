package har

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"mime"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
)

// content is a reply's body, or a request's postData.
type content struct {
	MimeType    string `json:"mimeType"`
	Text        string `json:"text"`
	Encoding    string `json:"encoding"`
	Size        number `json:"size"`
	Compression number `json:"compression"`
	// File is where Playwright has put the body, and IsBinary is Polly's mark of a list of hex chunks.
	File     string `json:"_file"`
	IsBinary any    `json:"_isBinary"`
}

// mediaType matches what is never JSON, and so isn't worth decoding.
var mediaType = regexp.MustCompile(`(?i)^(image|font|video|audio)/`)

// body keeps only JSON and forms, since most of a capture is scripts and images.
func (r *reader) body(m side, c content) api.Body {
	body := api.Body{ContentType: cmp.Or(m.Headers.find("content-type"), c.MimeType), ContentEncoding: m.Headers.find("content-encoding")}
	if mediaType.MatchString(body.ContentType) {
		return body
	}
	saved, isBytes := r.saved(c)
	body.Content, body.Size = saved, c.Size.count()
	// Some exporters save the bytes as they travelled, and their sizes are then of something else.
	if isBytes && !utf8.Valid(saved) {
		if plain, err := r.decompress(body.ContentEncoding, saved); err == nil {
			body.Content, body.Size, body.WireBytes = plain, 0, len(saved)
		}
	}
	if isBytes {
		body.Content = asUTF8(body.ContentType, body.Content)
	}
	if isBytes && body.ContentEncoding == "" && (body.IsWhole() || body.Size == 0) {
		body.Size, body.WireBytes = 0, len(saved)
	}
	if !body.IsJSON() && !body.IsStream() && !body.IsForm() {
		body.Content = nil
	}
	return body
}

// saved returns the body, and whether the exporter kept its bytes rather than its text. One that can't
// be found counts as dropped.
func (r *reader) saved(c content) (saved []byte, isBytes bool) {
	decode := base64.StdEncoding.AppendDecode
	switch {
	case c.Text == "" && c.File != "":
		return r.attached(c.File), true
	case c.IsBinary == true:
		decode = hex.AppendDecode
	case c.Encoding != "base64":
		return []byte(c.Text), false
	}
	var chunks []string
	if json.Unmarshal([]byte(c.Text), &chunks) != nil {
		chunks = []string{c.Text}
	}
	for _, chunk := range chunks {
		var err error
		if saved, err = decode(saved, []byte(chunk)); err != nil {
			return []byte(c.Text), false // it may be JSON after all
		}
	}
	return saved, true
}

func (r *reader) attached(name string) []byte {
	if r.beside == nil {
		return nil
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if info, err := fs.Stat(r.beside, name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := r.beside.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	saved, _ := r.readAll(file) // what came before a fault is a body cut short
	return saved
}

func (r *reader) decompress(coding string, packed []byte) (plain []byte, err error) {
	var stream io.Reader
	switch from := bytes.NewReader(packed); strings.ToLower(coding) {
	case "gzip", "x-gzip":
		stream, err = gzip.NewReader(from)
	case "deflate":
		stream, err = zlib.NewReader(from)
	case "br":
		stream = brotli.NewReader(from)
	case "zstd":
		stream, err = zstd.NewReader(from, zstd.WithDecoderConcurrency(1))
	default:
		err = errors.ErrUnsupported
	}
	if err != nil {
		return nil, err
	}
	return r.readAll(stream)
}

// readAll stops once the capture as a whole is past its limit.
func (r *reader) readAll(from io.Reader) ([]byte, error) {
	all, err := io.ReadAll(io.LimitReader(from, int64(input.MaxBytes+1-r.unpacked)))
	r.unpacked += len(all)
	return all, err
}

// asUTF8 leaves alone what is UTF-8 already, since an exporter may have decoded it and kept the header.
func asUTF8(contentType string, text []byte) []byte {
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return text
	}
	_, parameters, _ := mime.ParseMediaType(contentType)
	declared, err := htmlindex.Get(parameters["charset"])
	if err != nil || declared == unicode.UTF8 {
		return text
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(declared.NewDecoder()), text) // it puts U+FFFD for a fault
	return decoded
}
