// Package openapi reads the endpoints of an OpenAPI 3.0 or 3.1 document.
package openapi

import "whichwire/internal/input/api"

// Is knows a document by its version key.
func Is(text string) bool { return false }

// Read returns the endpoints.
func Read(name, text string, seed uint64) (*api.API, error) { return nil, nil }

// AsJSON turns a document into JSON.
func AsJSON(name string, content []byte) ([]byte, error) { return content, nil }
