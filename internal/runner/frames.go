package runner

import (
	"encoding/binary"
	"errors"
)

// Frame joins messages as the protocol's files hold them, each after its length.
func Frame(messages [][]byte) []byte {
	var framed []byte
	for _, message := range messages {
		framed = append(binary.LittleEndian.AppendUint32(framed, uint32(len(message))), message...)
	}
	return framed
}

// Unframe is the inverse of Frame.
func Unframe(framed []byte) ([][]byte, error) {
	var messages [][]byte
	for len(framed) > 0 {
		if len(framed) < 4 || uint64(binary.LittleEndian.Uint32(framed)) > uint64(len(framed)-4) {
			return nil, errors.New("its output ends in the middle of a message")
		}
		end := 4 + int(binary.LittleEndian.Uint32(framed))
		messages, framed = append(messages, framed[4:end:end]), framed[end:]
	}
	return messages, nil
}
