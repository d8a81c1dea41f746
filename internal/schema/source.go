package schema

import "google.golang.org/protobuf/reflect/protoreflect"

// Source is a compiled .proto with its text.
type Source struct {
	// File is the root file. Its imports lead to the rest.
	File protoreflect.FileDescriptor
	// Text is the root file's source, and Imports that of the others by import path, well-known files
	// aside.
	Text    string
	Imports map[string]string
}
