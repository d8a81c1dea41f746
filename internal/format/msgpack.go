package format

import (
	"math"
	"time"

	"whichwire/internal/input"
)

// The first byte of each family in the MessagePack specification. Wider forms follow it in order.
const (
	packFixMap, packFixArray, packFixString = 0x80, 0x90, 0xa0
	packNil, packFalse, packTrue            = 0xc0, 0xc2, 0xc3
	packBin8, packExt8                      = 0xc4, 0xc7
	packFloat32, packFloat64                = 0xca, 0xcb
	packUint8, packInt8, packFixExt1        = 0xcc, 0xd0, 0xd4
	packString8, packArray16, packMap16     = 0xd9, 0xdc, 0xde
	packNegativeFixInt                      = 0xe0
	packTimestampType                       = 0xff
)

type messagePackWriter struct{ binaryWriter }

func newMessagePackWriter(o *output) treeWriter { return &messagePackWriter{binaryWriter{o}} }

// sized writes n in the narrowest member of a family that starts at one byte.
func (w *messagePackWriter) sized(family byte, n uint64) {
	w.tagged(family+widthClass(n), n, 1<<widthClass(n))
}

func (w *messagePackWriter) null()                  { w.out = append(w.out, packNil) }
func (w *messagePackWriter) key(_ int, name string) { w.text(name) }

func (w *messagePackWriter) boolean(b bool) {
	if b {
		w.out = append(w.out, packTrue)
	} else {
		w.out = append(w.out, packFalse)
	}
}

func (w *messagePackWriter) unsigned(n uint64, _ bool) {
	if n < packFixMap {
		w.out = append(w.out, byte(n))
	} else {
		w.sized(packUint8, n)
	}
}

func (w *messagePackWriter) signed(n int64, _ bool) {
	switch {
	case n >= 0:
		w.unsigned(uint64(n), false)
	case n >= -32:
		w.out = append(w.out, byte(n))
	default:
		class := widthClass(uint64(^n) << 1) // one more bit, for the sign
		w.tagged(packInt8+class, uint64(n), 1<<class)
	}
}

func (w *messagePackWriter) float(x float64, bits int, _ string) {
	if bits == 32 {
		w.tagged(packFloat32, uint64(math.Float32bits(float32(x))), 4)
	} else {
		w.tagged(packFloat64, math.Float64bits(x), 8)
	}
}

func (w *messagePackWriter) text(s string) {
	if len(s) < 32 {
		w.out = append(w.out, packFixString|byte(len(s)))
	} else {
		w.sized(packString8, uint64(len(s)))
	}
	w.out = append(w.out, s...)
}

func (w *messagePackWriter) bytes(s string) {
	w.sized(packBin8, uint64(len(s)))
	w.out = append(w.out, s...)
}

func (w *messagePackWriter) open(kind input.Kind, n int) {
	fixed, family := byte(packFixArray), byte(packArray16)
	if kind == input.Object {
		fixed, family = packFixMap, packMap16
	}
	switch {
	case n < 16:
		w.out = append(w.out, fixed|byte(n))
	case n <= math.MaxUint16:
		w.tagged(family, uint64(n), 2)
	default:
		w.tagged(family+1, uint64(n), 4)
	}
}

func parseMessagePack(data []byte) (*input.Document, error) {
	return parseBinary(data, readMessagePack)
}

func readMessagePack(r *binaryReader) input.Node {
	switch first := r.bigEndian(1); {
	case first < packFixMap || first >= packNegativeFixInt:
		return intNode(int64(int8(first)))
	case first < packFixArray:
		return r.counted(input.Object, first-packFixMap)
	case first < packFixString:
		return r.counted(input.Array, first-packFixArray)
	case first < packNil:
		return r.text(input.String, first-packFixString)
	case first == packNil:
		return input.Node{}
	case first < packFalse:
		return r.fail("not a MessagePack value")
	case first <= packTrue:
		return boolNode(first == packTrue)
	case first < packExt8:
		return r.text(input.Bytes, r.bigEndian(1<<(first-packBin8)))
	case first < packFloat32:
		return readExtension(r, r.bigEndian(1<<(first-packExt8)))
	case first == packFloat32:
		return floatNode(float64(math.Float32frombits(uint32(r.bigEndian(4)))))
	case first == packFloat64:
		return floatNode(math.Float64frombits(r.bigEndian(8)))
	case first < packInt8:
		return uintNode(r.bigEndian(1 << (first - packUint8)))
	case first < packFixExt1:
		size := 1 << (first - packInt8)
		unused := 64 - 8*size
		return intNode(int64(r.bigEndian(size)<<unused) >> unused)
	case first < packString8:
		return readExtension(r, 1<<(first-packFixExt1))
	case first < packArray16:
		return r.text(input.String, r.bigEndian(1<<(first-packString8)))
	case first < packMap16:
		return r.counted(input.Array, r.bigEndian(2<<(first-packArray16)))
	default:
		return r.counted(input.Object, r.bigEndian(2<<(first-packMap16)))
	}
}

func readExtension(r *binaryReader, length uint64) input.Node {
	isTimestamp := r.bigEndian(1) == packTimestampType
	switch {
	case isTimestamp && length == 4:
		return timeNode(time.Unix(int64(r.bigEndian(4)), 0))
	case isTimestamp && length == 8:
		both := r.bigEndian(8)
		return timeNode(time.Unix(int64(both&(1<<34-1)), int64(both>>34)))
	case isTimestamp && length == 12:
		nanos := r.bigEndian(4)
		return timeNode(time.Unix(int64(r.bigEndian(8)), int64(nanos)))
	default:
		return r.fail("an extension type other than a timestamp")
	}
}
