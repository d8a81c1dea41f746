// Package frames is the layout of the runner protocol's files: each message comes after its length.
package frames

import (
	"encoding/binary"
	"errors"
	"os"
)

// Join returns the content of a file that holds the messages.
func Join(messages [][]byte) []byte {
	var framed []byte
	for _, message := range messages {
		framed = append(binary.LittleEndian.AppendUint32(framed, uint32(len(message))), message...)
	}
	return framed
}

// Split is the inverse of Join.
func Split(framed []byte) ([][]byte, error) {
	var messages [][]byte
	for len(framed) > 0 {
		if len(framed) < 4 || uint64(binary.LittleEndian.Uint32(framed)) > uint64(len(framed)-4) {
			return nil, errors.New("the file ends in the middle of a message")
		}
		end := 4 + int(binary.LittleEndian.Uint32(framed))
		messages, framed = append(messages, framed[4:end:end]), framed[end:]
	}
	return messages, nil
}

// ReadFile returns the messages in a file.
func ReadFile(path string) ([][]byte, error) {
	framed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Split(framed)
}
