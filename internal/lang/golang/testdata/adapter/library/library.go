// Package library stands for a module of the user's own. The test gives it its go.mod.
package library

import "encoding/json"

func Append(buf []byte, value any) ([]byte, error) {
	data, err := json.Marshal(value)
	return append(buf, data...), err
}

func Decode[T any](data []byte) (any, error) {
	value := new(T)
	return value, json.Unmarshal(data, value)
}
