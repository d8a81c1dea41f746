package input

import (
	"bytes"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"whichwire/internal/sys/badinput"
)

// Text reads a file that isn't data, such as a .proto, in whichever encoding it was saved.
func Text(name string, content []byte) (string, error) {
	doc := &Document{Name: name}
	err := doc.decodeText(content, "")
	return doc.text, err
}

// decodeText turns the file into UTF-8, without the marks that editors put at its ends.
func (d *Document) decodeText(content []byte, name string) (err error) {
	var found encoding.Encoding
	if name == "" {
		if found = d.guessEncoding(content); found == nil {
			return badinput.Errorf("%s: this is binary, not text; if it is compressed, unpack it or give curl --compressed, and if it is a spreadsheet, save it as CSV", d.Name)
		}
	} else if found, err = htmlindex.Get(name); err != nil {
		return badinput.Errorf("--encoding: %q is unknown; use a name such as utf-8, utf-16le, windows-1252 or shift_jis", name)
	}
	// A copy of a large file would cost a second and its size again. Nothing writes to content after this.
	d.text = unsafe.String(unsafe.SliceData(content), len(content))
	if found != unicode.UTF8 || !utf8.Valid(content) {
		d.text, err = found.NewDecoder().String(d.text)
		// Decoders put U+FFFD for what they can't read, but the file may also spell it.
		spelled, _ := found.NewEncoder().Bytes([]byte("\ufffd"))
		if at := strings.Index(d.text, "\ufffd"); err != nil || at >= 0 && (len(spelled) == 0 || strings.Count(d.text, "\ufffd") > bytes.Count(content, spelled)) {
			return d.Errorf(uint32(max(at, 0)), "this isn't text in the encoding of the rest of the file; save it as UTF-8, or name its encoding with --encoding")
		}
	}
	d.text = strings.TrimRight(strings.TrimLeft(d.text, "\ufeff"), "\x1a\x00")
	return nil
}

// guessEncoding is ours because x/text's BOMOverride knows neither UTF-32 nor UTF-16 without a mark, and
// x/net's DetermineEncoding takes any file that starts with 1 kB of ASCII for Windows-1252. It returns nil
// for what isn't text at all.
func (d *Document) guessEncoding(content []byte) encoding.Encoding {
	start := string(content[:min(len(content), 512)])
	var zeros [2]int // in UTF-16, one stands beside each ASCII character
	for i := range len(start) {
		zeros[i%2] += strings.Count(start[i:i+1], "\x00")
	}
	switch {
	case strings.HasPrefix(start, "\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case strings.HasPrefix(start, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case strings.HasPrefix(start, "\xff\xfe"), zeros[1] > max(len(start)/8, 4*zeros[0]):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(start, "\xfe\xff"), zeros[0] > max(len(start)/8, 4*zeros[1]):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(content):
		return unicode.UTF8
	case strings.ContainsAny(start, "\x02\x03\x04\x05\x06\x07\x08\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19"):
		return nil
	}
	if valid := bytes.ToValidUTF8(content, nil); len(valid)-utf8.RuneCount(valid) >= len(content)-len(valid) {
		return unicode.UTF8 // but damaged, since most of what isn't ASCII is UTF-8
	}
	d.warn("encoding", "not UTF-8, so read as Windows-1252; if that is wrong, give --encoding")
	return charmap.Windows1252
}
