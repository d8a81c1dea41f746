package fetch

import (
	"cmp"
	"time"

	"whichwire/internal/network/link"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage"
)

// homeLanguage is the default for both ends. Only its programs are told which certificate to trust
// and which address to dial, and its service stands in for a language that has none.
const homeLanguage = "go"

// Options choose what to fetch, and how.
type Options struct {
	stage.Options
	// Choices, where empty, are each format's default library, or the libraries that the filter names.
	Choices []stage.Choice
	// Networks is link.Default where empty.
	Networks []link.Network
	// Server and Client are languages, and Go where empty.
	Server, Client string
	// Target replaces the built-in service.
	Target *target.Target
	// NoTLS turns off the TLS that two Go ends otherwise use.
	NoTLS bool
	// CPUSlowdown scales the client's decompressing and decoding. 0 means 1.
	CPUSlowdown float64
	// Codecs are rows already measured. They spare timing the encoders of a language that has no server.
	Codecs []results.Codec
}

func (o *Options) complete() error {
	o.Server, o.Client = cmp.Or(o.Server, homeLanguage), cmp.Or(o.Client, homeLanguage)
	o.Effort, o.CPUSlowdown = cmp.Or(o.Effort, stage.Default), cmp.Or(o.CPUSlowdown, 1)
	if len(o.Networks) > 0 {
		return nil
	}
	var err error
	o.Networks, err = link.ParseAll([]string{link.Default})
	return err
}

// A span is the time that some work should fit in.
type span struct{ start, end time.Time }

func (s span) share(fraction float64) time.Duration {
	return time.Duration(float64(s.end.Sub(s.start)) * fraction)
}
