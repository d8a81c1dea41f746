package format

import (
	"math"
	"strconv"
	"time"

	"github.com/x448/float16"

	"whichwire/internal/input"
)

// The major types of RFC 8949, in the top three bits of a value's first byte.
const (
	cborUnsigned byte = iota << 5
	cborNegative
	cborBytes
	cborText
	cborArray
	cborMap
	cborTag
	cborSimple
)

const (
	cborFalse, cborTrue, cborNull         = 0xf4, 0xf5, 0xf6
	cborFloat16, cborFloat32, cborFloat64 = 0xf9, 0xfa, 0xfb
	cborBreak                             = 0xff
	cborOneByte, cborIndefinite           = 24, 31
	cborEpochTag, cborDecimalTag          = 1, 4
)

type cborWriter struct{ binaryWriter }

func newCBORWriter(o *output) treeWriter { return &cborWriter{binaryWriter{o}} }

// head writes a major type and its argument in the shortest form.
func (w *cborWriter) head(major byte, n uint64) {
	if n < cborOneByte {
		w.tagged(major|byte(n), 0, 0)
	} else {
		w.tagged(major|(cborOneByte+widthClass(n)), n, 1<<widthClass(n))
	}
}

func (w *cborWriter) null()                     { w.out = append(w.out, cborNull) }
func (w *cborWriter) unsigned(n uint64, _ bool) { w.head(cborUnsigned, n) }
func (w *cborWriter) key(_ int, name string)    { w.text(name) }

func (w *cborWriter) boolean(b bool) {
	if b {
		w.out = append(w.out, cborTrue)
	} else {
		w.out = append(w.out, cborFalse)
	}
}

func (w *cborWriter) signed(n int64, _ bool) {
	if n < 0 {
		w.head(cborNegative, uint64(^n))
	} else {
		w.head(cborUnsigned, uint64(n))
	}
}

func (w *cborWriter) float(x float64, bits int, _ string) {
	if bits == 32 {
		w.tagged(cborFloat32, uint64(math.Float32bits(float32(x))), 4)
	} else {
		w.tagged(cborFloat64, math.Float64bits(x), 8)
	}
}

func (w *cborWriter) text(s string) {
	w.head(cborText, uint64(len(s)))
	w.out = append(w.out, s...)
}

func (w *cborWriter) bytes(s string) {
	w.head(cborBytes, uint64(len(s)))
	w.out = append(w.out, s...)
}

func (w *cborWriter) open(kind input.Kind, n int) {
	if kind == input.Array {
		w.head(cborArray, uint64(n))
	} else {
		w.head(cborMap, uint64(n))
	}
}

func parseCBOR(data []byte) (*input.Document, error) { return parseBinary(data, readCBOR) }

var cborKinds = map[byte]input.Kind{cborBytes: input.Bytes, cborText: input.String, cborArray: input.Array, cborMap: input.Object}

func readCBOR(r *binaryReader) input.Node {
	first := byte(r.bigEndian(1))
	major, argument := first&0xe0, uint64(first&0x1f)
	switch {
	case argument == cborIndefinite && cborBytes <= major && major <= cborMap:
		return readIndefiniteCBOR(r, cborKinds[major])
	case argument > cborOneByte+3:
		return r.fail("not a CBOR value")
	case argument >= cborOneByte:
		argument = r.bigEndian(1 << (argument - cborOneByte))
	}
	switch major {
	case cborUnsigned:
		return uintNode(argument)
	case cborNegative:
		if argument > math.MaxInt64 {
			return r.fail("an integer is below the 64-bit range")
		}
		return intNode(^int64(argument))
	case cborBytes, cborText:
		return r.text(cborKinds[major], argument)
	case cborArray, cborMap:
		return r.counted(cborKinds[major], argument)
	case cborTag:
		tagged := r.value()
		if seconds, err := strconv.ParseFloat(tagged.Text, 64); argument == cborEpochTag && err == nil {
			whole, fraction := math.Modf(seconds)
			return timeNode(time.Unix(int64(whole), int64(math.Round(fraction*1e6))*1e3))
		}
		if argument == cborDecimalTag && tagged.Kind == input.Array && tagged.Len() == 2 {
			parts := tagged.Items()
			digits := parts[1].Text + "e" + parts[0].Text
			if _, isNumber := input.ParseDecimal(digits); isNumber {
				return input.Node{Kind: input.Number, Text: digits}
			}
		}
		return tagged
	}
	switch first {
	case cborFalse, cborTrue:
		return boolNode(first == cborTrue)
	case cborNull:
		return input.Node{}
	case cborFloat16:
		return floatNode(float64(float16.Frombits(uint16(argument)).Float32()))
	case cborFloat32:
		return floatNode(float64(math.Float32frombits(uint32(argument))))
	case cborFloat64:
		return floatNode(math.Float64frombits(argument))
	default:
		return r.fail("a simple value that JSON lacks, such as undefined")
	}
}

func readIndefiniteCBOR(r *binaryReader, kind input.Kind) input.Node {
	untilBreak := func(int) bool {
		if r.at < len(r.data) && r.data[r.at] == cborBreak {
			r.at++
			return false
		}
		return true
	}
	if kind == input.Array || kind == input.Object {
		return r.container(kind, untilBreak)
	}
	var joined []byte
	chunks := r.container(input.Array, untilBreak)
	for _, chunk := range chunks.All() {
		if chunk.Kind != kind {
			return r.fail("a string's chunk has another type")
		}
		joined = append(joined, chunk.Text...)
	}
	return input.Node{Kind: kind, Text: string(joined)}
}
