package format

import (
	"strconv"
	"time"
	"unicode/utf8"

	"whichwire/internal/input"
)

// binaryWriter has what the CBOR and MessagePack writers share: neither has separators or closers.
type binaryWriter struct{ *output }

func (w *binaryWriter) item(int)         {}
func (w *binaryWriter) close(input.Kind) {}

// tagged writes a type byte, then the low size bytes of n, big-endian.
func (w *binaryWriter) tagged(tag byte, n uint64, size int) {
	w.out = append(w.out, tag)
	for shift := 8 * (size - 1); shift >= 0; shift -= 8 {
		w.out = append(w.out, byte(n>>shift))
	}
}

// widthClass is 0, 1, 2 or 3 for a number that needs 1, 2, 4 or 8 bytes.
func widthClass(n uint64) byte {
	class := byte(0)
	for class < 3 && n>>(8<<class) != 0 {
		class++
	}
	return class
}

// binaryReader reads CBOR or MessagePack into a tree. After its first error it reads zeros.
type binaryReader struct {
	doc   *input.Document
	data  []byte
	at    int
	depth int
	err   error
	// next reads one value of the format.
	next func(*binaryReader) input.Node
}

func parseBinary(data []byte, next func(*binaryReader) input.Node) (*input.Document, error) {
	r := &binaryReader{doc: &input.Document{Name: source}, data: data, next: next}
	if r.doc.Root = r.value(); r.at < len(data) {
		r.fail("more bytes follow the message")
	}
	return r.doc, r.err
}

func (r *binaryReader) fail(cause string) input.Node {
	if r.err == nil {
		r.err = r.doc.Errorf(uint32(r.at), "%s", cause)
	}
	r.at = len(r.data)
	return input.Node{}
}

func (r *binaryReader) value() input.Node {
	if r.depth++; r.depth > input.MaxDepth+1 {
		return r.fail("nested too deeply")
	}
	offset := uint32(r.at)
	node := r.next(r)
	node.Offset = offset
	r.depth--
	return node
}

func (r *binaryReader) take(n uint64) []byte {
	if n > uint64(len(r.data)-r.at) {
		r.fail("the message is cut off")
		return nil
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
}

func (r *binaryReader) bigEndian(size int) (n uint64) {
	for _, b := range r.take(uint64(size)) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (r *binaryReader) text(kind input.Kind, length uint64) input.Node {
	content := r.take(length)
	if kind == input.String && !utf8.Valid(content) {
		return r.fail("a string isn't UTF-8")
	}
	return input.Node{Kind: kind, Text: string(content)}
}

// container reads items while more says so. It never trusts a declared length with an allocation.
func (r *binaryReader) container(kind input.Kind, more func(read int) bool) input.Node {
	var items []input.Node
	for r.err == nil && more(len(items)) {
		var key input.Node
		if kind == input.Object {
			if key = r.value(); key.Kind != input.String && key.Kind != input.Number && key.Kind != input.Bool {
				return r.fail("a key is " + key.Describe())
			}
		}
		item := r.value()
		item.Key = key.Text
		items = append(items, item)
	}
	return input.Container(kind, items)
}

func (r *binaryReader) counted(kind input.Kind, count uint64) input.Node {
	return r.container(kind, func(read int) bool { return uint64(read) < count })
}

func boolNode(b bool) input.Node { return input.Node{Kind: input.Bool, Text: strconv.FormatBool(b)} }

func uintNode(n uint64) input.Node {
	return input.Node{Kind: input.Number, Text: strconv.FormatUint(n, 10)}
}

func intNode(n int64) input.Node {
	return input.Node{Kind: input.Number, Text: strconv.FormatInt(n, 10)}
}

func floatNode(x float64) input.Node {
	if name := input.NonFinite(x); name != "" {
		return input.Node{Kind: input.String, Text: name}
	}
	return input.Node{Kind: input.Number, Text: string(input.AppendFloat(nil, x, 64))}
}

func timeNode(t time.Time) input.Node {
	return input.Node{Kind: input.String, Text: t.UTC().Format(time.RFC3339Nano)}
}
