// Package binding is what the generated part of the service gives the rest: the few functions that
// must know the workload's types. Values are pointers, and are plain ones unless a comment says otherwise.
package binding

import (
	"whichwire/runners/go/codec"
	"whichwire/runners/go/server/inspect"
	"whichwire/runners/go/server/rules"
)

// Workload binds one workload.
type Workload struct {
	// Messages holds every whole message, Root and Record among them.
	Messages     []*codec.Message
	Root, Record *codec.Message
	// Split returns the records of a root, and Page a copy of a root that holds other records. Both are
	// nil where there is no list.
	Split func(root any) []any
	Page  func(root any, records []any) any

	// KeyField is the id's name, where records have one.
	KeyField string
	// Plain, Proto and Flat read a record in each of its forms. A flat one is a *flat.Table. Proto and
	// Flat are zero where the record must be converted to be read.
	Plain, Proto, Flat Access
	// Methods holds each operation's gRPC method.
	Methods map[string]Method
}

// Access reads a record in one form.
type Access struct {
	// Rules has one getter for each rule, in the order of their paths.
	Rules []rules.Getter
	// Key returns the id as text, or "" where it is unset. It is nil where records are known by position.
	Key     func(record any) string
	Inspect func(record any, r *inspect.Report)
}

// Method binds a gRPC method's request and reply.
type Method struct {
	Request, Reply *codec.Message
	// Paging reads a list's request, and Key a get's.
	Paging func(request any) (start, limit int64, limited bool)
	Key    func(request any) string
	Body   Body
	// Answer builds the reply of a get, a save or a validate. It uses the record only where Echo is true.
	Answer func(key string, record any) any
	Echo   bool
}

// Body finds the record inside a request, in each form, and returns nil where it is unset. The zero
// Body is that of a request that is itself the record.
type Body struct {
	Field              string
	Plain, Proto, Flat func(request any) any
}
