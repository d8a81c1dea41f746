package size

import (
	"encoding/binary"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

const (
	// pieceBytes is gzip's window.
	pieceBytes = 32 << 10
	// Of a payload larger than mostPieceBytes, only some pieces are kept.
	mostPieceBytes = 4 << 20
)

// piece is a stretch of JSON, with the places of its fields in order.
type piece struct {
	text  []byte
	spans []span
	// message is the index of the one that it was cut from.
	message int
}

type span struct {
	field      string
	start, end int
}

func cutPieces(payload workload.Payload, messages [][]byte) (pieces []*piece) {
	step := 1 + lengthOf(messages)/mostPieceBytes
	names := map[*schema.Field]string{}
	count := 0
	for i, message := range messages {
		var kept []*piece
		for text := range slices.Chunk(message, pieceBytes) {
			var p *piece
			if count%step == 0 {
				p = &piece{text: text, message: i}
				pieces = append(pieces, p)
			}
			kept = append(kept, p)
			count++
		}
		format.LocateInJSON(payload.Message, payload.Values[i], func(f *schema.Field, start, end int) {
			if message[start] != ',' && message[end] == ',' {
				end++ // a first member takes the comma after it
			}
			name, known := names[f]
			if !known && isLeaf(f) {
				name = nameOf(f)
			}
			names[f] = name
			for offset := start - start%pieceBytes; name != "" && offset < end; offset += pieceBytes {
				if p := kept[offset/pieceBytes]; p != nil {
					p.spans = append(p.spans, span{name, max(0, start-offset), min(len(p.text), end-offset)})
				}
			}
		})
	}
	return pieces
}

func (p *piece) holds(field string) bool {
	return slices.ContainsFunc(p.spans, func(s span) bool { return s.field == field })
}

func (p *piece) appendWithout(rest []byte, field string) []byte {
	from := 0
	for _, s := range p.spans {
		if s.field == field {
			rest = append(rest, p.text[from:s.start]...)
			from = s.end
		}
	}
	return append(rest, p.text[from:]...)
}

// guessCosts adds a rough figure for each field's compressed bytes to guesses, and returns their sum. It
// reads as gzip does: text that it has seen is copied, and the rest is spelled out.
func (p *piece) guessCosts(guesses map[string]int) (total int) {
	const literalBits, copyBits, shortestCopy = 6, 18, 4
	var lastSeen [1 << 13]int32
	at := 0
	for _, s := range p.spans {
		bits := (s.end - s.start) / 8 // even repeated text makes the copies more and longer
		for at = max(at, s.start); at < s.end && at+shortestCopy <= len(p.text); {
			slot := &lastSeen[binary.LittleEndian.Uint32(p.text[at:])*2654435761>>19] // Knuth's hash
			earlier, length := int(*slot), 0
			*slot = int32(at)
			for earlier < at && at+length < len(p.text) && p.text[earlier+length] == p.text[at+length] {
				length++
			}
			if length >= shortestCopy {
				at, bits = at+length, bits+copyBits
			} else {
				at, bits = at+1, bits+literalBits
			}
		}
		guesses[s.field] += bits
		total += bits
	}
	return total / 8
}

// sizeWithout returns the bytes of the pieces less a field, before and after gzip. Those of one message are
// compressed as one text.
func sizeWithout(pieces []*piece, field string) (raw, packed int) {
	gzip, _ := compress.Named("gzip")
	var text, buffer []byte
	for i, p := range pieces {
		text = p.appendWithout(text, field)
		if i+1 == len(pieces) || pieces[i+1].message != p.message {
			buffer, _ = gzip.Compress(buffer[:0], text) // it writes to memory, which can't fail
			raw += len(text)
			packed += len(buffer)
			text = text[:0]
		}
	}
	return raw, packed
}
