package formats

import (
	"bytes"
	"errors"
	"unicode/utf8"
)

const jsonSpace = " \t\r\n"

// checkJSON is needed because encoding/json would quietly replace the bad bytes.
func checkJSON(body []byte) error {
	if !utf8.Valid(body) {
		return errors.New("it isn't UTF-8")
	}
	return nil
}

// unwrapJSON looks only at the two ends. Where the envelope has further members, what it returns has
// data after its first value, and the decoder refuses it.
func unwrapJSON(body []byte, key string) []byte {
	rest := body
	for _, token := range [...]string{"{", `"`, key, `"`, ":"} {
		if token != key {
			rest = bytes.TrimLeft(rest, jsonSpace)
		}
		if len(rest) < len(token) || string(rest[:len(token)]) != token {
			return body
		}
		rest = rest[len(token):]
	}
	if inner, closed := bytes.CutSuffix(bytes.TrimRight(rest, jsonSpace), []byte("}")); closed {
		return inner
	}
	return body
}
