package golang_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/input"
	"whichwire/internal/schema"
	"whichwire/internal/testkit/randomschema"
	"whichwire/internal/testkit/testenv"
)

func TestLibrariesDoWhatTheySay(t *testing.T) {
	testenv.Slow(t)
	text := randomschema.FromJSON(t, `{"name": "needle", "tags": ["needle"]}`)
	text.Peek = schema.Path{text.Root.Fields[0]}
	p := startProbe(t, randomschema.Merge(text, recursive(t, input.MaxDepth/2),
		randomschema.FromJSON(t, strings.Repeat("[", 210)+"1"+strings.Repeat("]", 210)),
		randomschema.FromJSON(t, "["+strings.Repeat("1,", 140_000)+"1]"),
	))
	large := randomschema.FromJSON(t, `{"name": "needle", "tags": ["`+strings.Repeat("x", 2<<20)+`"]}`)
	t.Run("they carry deep and long payloads", p.checkPayloads)

	for _, library := range p.libraries {
		reference, _ := format.Named(library.Format)
		sound, err := reference.Encode(text.Root, text.Values[0])
		if err != nil {
			t.Fatal(err)
		}
		t.Run(library.Name+" passes invalid UTF-8 on only if it says so", func(t *testing.T) {
			const invalid = "ne\xff\xfele"
			a := p.ask(t, library, text.Root, bytes.ReplaceAll(sound, []byte("needle"), []byte(invalid)))
			if passed := bytes.Contains(a.Recoded, []byte(invalid)); passed != slices.Contains(library.Traits, "no-utf8-check") {
				t.Errorf("passed on: %t, with the traits %v; %q %s", passed, library.Traits, a.Recoded, a.Error)
			}
		})
		t.Run(library.Name+" aliases its input only if it says so", func(t *testing.T) {
			a := p.ask(t, library, text.Root, sound)
			if aliases := a.PeekAliases || !bytes.Equal(a.Recoded, a.Outlived); aliases != slices.Contains(library.Traits, "aliases-input") {
				t.Errorf("aliases: %t, with the traits %v", aliases, library.Traits)
			}
		})
		t.Run(library.Name+" pins its input only if it says so", func(t *testing.T) {
			data, _ := reference.Encode(text.Root, large.Values[0])
			if a := p.ask(t, library, text.Root, data); a.Error != "" || a.Pins != slices.Contains(library.Traits, "pins-input") {
				t.Errorf("pins: %t, with the traits %v %s", a.Pins, library.Traits, a.Error)
			}
		})
		t.Run(library.Name+" takes a bare control character in JSON only if it says so", func(t *testing.T) {
			a := p.ask(t, library, text.Root, bytes.ReplaceAll(sound, []byte("needle"), []byte("ne\x01dle")))
			if takes := a.Error == "" && json.Valid(sound); takes != slices.Contains(library.Traits, "no-control-check") {
				t.Errorf("takes it: %t, with the traits %v", takes, library.Traits)
			}
		})
		t.Run(library.Name+" writes as many bytes as the sizes say", func(t *testing.T) {
			if a := p.ask(t, library, text.Root, sound); len(a.Recoded) != len(sound) {
				t.Errorf("it wrote %q, not %q", a.Recoded, sound)
			}
		})
		t.Run(library.Name+" refuses a message that is cut short", func(t *testing.T) {
			if a := p.ask(t, library, text.Root, sound[:len(sound)-4]); a.Error == "" || strings.Contains(a.Error, "runtime error") {
				t.Errorf("got the error %q", a.Error)
			}
		})
	}
}

// recursive returns a tree in which each node takes two levels of JSON.
func recursive(t *testing.T, nodes int) (s randomschema.Sample) {
	s.Schema, s.Root = randomschema.Compile(t, `syntax = "proto3"; message Node { repeated Node next = 1; }`)
	node := schema.Items(nil)
	for range nodes - 1 {
		node = schema.Items([]schema.Value{schema.Items([]schema.Value{node})})
	}
	s.Values = []schema.Value{node}
	return s
}
