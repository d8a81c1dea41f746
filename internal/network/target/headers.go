package target

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http2/hpack"
)

// HeaderBytes is the length of a message's head as HTTP/1.1 text. net/http keeps Transfer-Encoding apart.
func HeaderBytes(firstLines string, header http.Header, transferEncoding []string) int {
	var text strings.Builder
	_ = header.Write(&text)
	for _, name := range transferEncoding {
		fmt.Fprintf(&text, "Transfer-Encoding: %s\r\n", name)
	}
	return len(firstLines) + text.Len() + len("\r\n\r\n")
}

// repeatedHeaderBytes is a reply's head on an HTTP/2 connection that has carried one like it.
func repeatedHeaderBytes(header http.Header) int {
	const frameAndStatus = 10
	var block bytes.Buffer
	encoder := hpack.NewEncoder(&block)
	for range 2 {
		block.Reset()
		for name, values := range header {
			// A date is new each second, so the table never has it.
			field := hpack.HeaderField{Name: strings.ToLower(name), Value: strings.Join(values, ", "), Sensitive: name == "Date"}
			_ = encoder.WriteField(field) // a buffer takes all
		}
	}
	return frameAndStatus + block.Len()
}
