package api

import (
	"net/http"
	"strings"

	"google.golang.org/protobuf/proto"
)

// SendBinary sends Protobuf where that is the first type in Accept, and reports whether it did.
func SendBinary(w http.ResponseWriter, r *http.Request, status int, value any, toProto func(any) proto.Message) bool {
	w.Header().Add("Vary", "Accept")
	if first, _, _ := strings.Cut(r.Header.Get("Accept"), ","); first != "application/x-protobuf" || status >= 400 {
		return false
	}
	message := toProto(value)
	if message == nil {
		return false
	}
	body, err := marshalProto(message)
	if err != nil {
		return false
	}
	w.Header().Set("Content-Type", "application/x-protobuf")
	w.WriteHeader(status)
	_, _ = w.Write(body)
	return true
}

func marshalProto(message proto.Message) ([]byte, error) {
	if fast, ok := message.(interface{ MarshalVT() ([]byte, error) }); ok {
		return fast.MarshalVT()
	}
	return proto.Marshal(message)
}
