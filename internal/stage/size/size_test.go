package size

import (
	"os"
	"path/filepath"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/input/api"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

func TestJSONIsAlsoMeasuredAsSentWhereThatDiffers(t *testing.T) {
	const minified, escaped = `{"a":"é"}`, `{ "a": "\u00e9" }`
	path := filepath.Join(t.TempDir(), "reply.json")
	if err := os.WriteFile(path, []byte(minified), 0o600); err != nil {
		t.Fatal(err)
	}
	w, err := workload.Load([]string{path}, workload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for sent, want := range map[string]int{minified: 0, escaped: 2} {
		w.Payloads[0].Sent = []api.Sent{{Text: []byte(sent)}}
		rows, err := Run(t.Context(), stage.Options{Payloads: w.Payloads}, format.All, []results.Coding{{Compression: "none"}, {Compression: "gzip"}})
		if err != nil {
			t.Fatal(err)
		}
		count := 0
		for _, row := range rows.Sizes {
			if row.AsSent {
				count++
			}
			if row.AsSent && (row.Format != format.JSON || row.Compression == "none" && row.Bytes != len(sent)) {
				t.Errorf("%s gives %+v", sent, row)
			}
		}
		if count != want {
			t.Errorf("%s has %d rows as sent, not %d", sent, count, want)
		}
	}
}
