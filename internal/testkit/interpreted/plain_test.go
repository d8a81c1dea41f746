package interpreted_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/workload"
)

// A server holds plain objects, and generated code converts them to each library's values and back.
func TestServersKeepEveryValueOfPlainObjects(t *testing.T) {
	eachLanguage(t, func(t *testing.T, language runner.Language) {
		w := conformance.Merged(t, conformance.Cases...)
		// No plain object stands for an Any, but the other well-known types beside it must be kept.
		known := w.Payloads[0]
		attachment, err := known.Message.FindPath("attachment")
		if err != nil {
			t.Fatal(err)
		}
		known.Values[0] = attachment.Replace(known.Message, known.Values[0], schema.Value{})
		for i, payload := range w.Payloads {
			w.Payloads[i] = w.Serve(payload)
		}
		first := servertest.Start(t, w, server.Options{Language: language.Name})
		for _, library := range first.Libraries {
			t.Run(library.Name, func(t *testing.T) {
				s := first
				if first.Chosen[library.Format] != library.Name {
					s = servertest.Start(t, w, server.Options{Language: language.Name, Libraries: []string{library.Name}})
				}
				var carried []workload.Payload
				for _, payload := range w.Payloads {
					features := schema.Features(w.Schema, payload.Message, payload.Values)
					if delete(features, "any"); library.Refusal(features) == "" {
						carried = append(carried, payload)
					}
				}
				if len(carried) < len(w.Payloads)-6 {
					t.Errorf("it takes only %d cases of %d", len(carried), len(w.Payloads))
				}
				f, _ := format.Named(library.Format)
				for _, payload := range carried {
					if reply := s.Get(t, payload.Paths[0], "Accept", f.MediaType); reply.StatusCode != http.StatusOK {
						t.Errorf("%s: status %d", payload.Name, reply.StatusCode)
					} else if err := same(f, payload, reply.Bytes); err != nil {
						t.Errorf("%s: %.300v", payload.Name, err)
					}
				}
				if library.Format == format.Protobuf || library.Format == format.FlatBuffers {
					readBack(t, language, s.Source, library, carried)
				}
			})
		}
	})
}

// readBack checks the objects that a body is read into, which no reply shows.
func readBack(t *testing.T, language runner.Language, source string, library runner.Library, payloads []workload.Payload) {
	script := map[string][]string{"js": {"node", "plain.mjs"}, "python": {"python3", "-E", "-S", "plain.py"}}[language.Name]
	argv := append(script, source, library.Name)
	f, _ := format.Named(library.Format)
	for _, payload := range payloads {
		data, err := f.Encode(payload.Message, payload.Values[0])
		file := filepath.Join(t.TempDir(), "body")
		if err != nil || os.WriteFile(file, data, 0o644) != nil {
			t.Fatal("can't write the body:", err)
		}
		argv = append(argv, payload.Message.Ident.Pascal, file)
	}
	printed, err := child.Output(t.Context(), "testdata", nil, argv...)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(printed, "\n")
	for i, payload := range payloads {
		if err := same(format.All[0], payload, []byte(lines[i])); err != nil {
			t.Errorf("%s, read back: %.300v", payload.Name, err)
		}
	}
}

func same(f format.Format, payload workload.Payload, data []byte) error {
	got, err := f.Decode(payload.Message, data)
	if err != nil {
		return err
	}
	return schema.Diff(payload.Message, payload.Values[0], got)
}
