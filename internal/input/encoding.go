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

const byteOrderMark = "\ufeff"

// Text reads a file that isn't data, such as a .proto, in whichever encoding it was saved.
func Text(name string, content []byte) (string, error) {
	doc := &Document{Name: name}
	err := doc.decodeText(content, "")
	return doc.text, err
}

// decodeText turns the file into UTF-8, without the marks that editors put at its ends.
func (d *Document) decodeText(content []byte, name string) error {
	found := unicodeEncoding(content)
	switch {
	case name != "":
		var err error
		if found, err = htmlindex.Get(name); err != nil {
			return badinput.Errorf("--encoding: %q is unknown; use a name such as utf-8, utf-16le, windows-1252 or shift_jis", name)
		}
	case found == nil && !utf8.Valid(content):
		if offset, mixed := firstInvalid(content); mixed {
			d.text = string(content)
			return d.Errorf(uint32(offset), "the file is partly UTF-8, but this byte isn't; save it as UTF-8, or name its encoding with --encoding")
		}
		found = charmap.Windows1252
		d.warn("encoding", "not UTF-8, so read as Windows-1252; if that is wrong, give --encoding")
	}
	if found != nil {
		decoded, err := found.NewDecoder().Bytes(content)
		// Decoders replace what they can't read. Only an encoding that can spell U+FFFD may yield one.
		replacement, _ := found.NewEncoder().Bytes([]byte("\ufffd"))
		at := bytes.IndexRune(decoded, utf8.RuneError)
		if err != nil || at >= 0 && (len(replacement) == 0 || !bytes.Contains(content, replacement)) {
			d.text = string(decoded)
			return d.Errorf(uint32(max(at, 0)), "this isn't text in the file's encoding; save it as UTF-8, or name its encoding with --encoding")
		}
		content = decoded
	}
	// A copy of a large file would cost a second and its size again. Nothing writes to content after this.
	text := unsafe.String(unsafe.SliceData(content), len(content))
	d.text = strings.TrimRight(strings.TrimLeft(text, byteOrderMark), "\x1a\x00")
	return nil
}

// unicodeEncoding knows UTF-16 and UTF-32 by their mark, or UTF-16 by the zero bytes beside ASCII.
func unicodeEncoding(content []byte) encoding.Encoding {
	little := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	big := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(content, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return little
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return big
	}
	start := content[:min(len(content), 512)]
	var zeros [2]int
	for i, c := range start {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case zeros[1] > len(start)/8 && zeros[1] > 4*zeros[0]:
		return little
	case zeros[0] > len(start)/8 && zeros[0] > 4*zeros[1]:
		return big
	default:
		return nil
	}
}

// firstInvalid finds the first byte that isn't UTF-8. mixed is true where the file has at least as many
// proper UTF-8 sequences, which in Windows-1252 happens only by rare accident.
func firstInvalid(content []byte) (offset int, mixed bool) {
	valid, invalid := 0, 0
	for i := 0; i < len(content); {
		r, size := utf8.DecodeRune(content[i:])
		if size > 1 {
			valid++
		} else if r == utf8.RuneError {
			if invalid++; invalid == 1 {
				offset = i
			}
		}
		i += size
	}
	return offset, valid >= invalid
}
