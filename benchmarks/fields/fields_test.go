// Package fields checks what the size stage says a field costs compressed, against leaving the field out.
package fields

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"flag"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/stage/size"
	"whichwire/internal/workload"
)

var samples = flag.String("samples", "", "a folder of JSON, NDJSON and CSV files to take beside the examples")

func inputs(b *testing.B) []string {
	all := []string{"bank", "beers", "tasks"}
	for _, pattern := range []string{"*json", "*.csv"} {
		files, err := filepath.Glob(filepath.Join(*samples, pattern))
		check(b, err)
		all = append(all, files...)
	}
	return all
}

func BenchmarkCompressedFields(b *testing.B) {
	json, _ := format.Named(format.JSON)
	for _, input := range inputs(b) {
		b.Run(filepath.Base(input), func(b *testing.B) {
			w, err := workload.Load([]string{input}, workload.Options{})
			check(b, err)
			payload := w.Payloads[0]
			rows, err := size.Run(b.Context(), stage.Options{Payloads: w.Payloads[:1]}, []format.Format{json}, nil)
			check(b, err)
			said, saved := map[string]int{}, map[string]int{}
			whole := gzippedWithout(b, w, payload, "")
			for _, row := range rows.FieldSizes {
				if row.Field != results.OtherFields {
					said[row.Field] = row.CompressedBytes
					saved[row.Field] = whole - gzippedWithout(b, w, payload, row.Field)
				}
			}
			heaviest := slices.SortedFunc(maps.Keys(saved), func(x, y string) int { return cmp.Or(saved[y]-saved[x], cmp.Compare(x, y)) })
			worst := 0.0
			for _, field := range heaviest[:min(3, len(heaviest))] {
				b.Logf("%s: said %d, saves %d of %d", field, said[field], saved[field], whole)
				worst = max(worst, math.Abs(float64(said[field])/float64(saved[field])-1))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*worst, "worst-%")
			if worst > 0.1 {
				b.Errorf("one of the three heaviest fields is %.0f%% off", 100*worst)
			}
		})
	}
}

// gzippedWithout takes the field out of the values, and returns the mean size of their gzipped JSON.
func gzippedWithout(b *testing.B, w *workload.Workload, payload workload.Payload, name string) int {
	gone := map[*schema.Field]bool{}
	for _, m := range w.Schema.Messages {
		for _, f := range m.Fields {
			if m.Shape == schema.Record && string(m.Desc.Name())+"."+f.Key == name {
				defer func(unset schema.Unset) { f.Unset = unset }(f.Unset)
				gone[f], f.Unset = true, schema.Omitted
			}
		}
	}
	json, _ := format.Named(format.JSON)
	var packed bytes.Buffer
	for _, v := range payload.Values {
		text, err := json.Encode(payload.Message, without(gone, payload.Message, v))
		check(b, err)
		writer := gzip.NewWriter(&packed)
		_, err = writer.Write(text)
		check(b, cmp.Or(err, writer.Close()))
	}
	return packed.Len() / len(payload.Values)
}

func without(gone map[*schema.Field]bool, m *schema.Message, v schema.Value) schema.Value {
	var members []schema.Member
	for f, content := range m.Filled(v) {
		switch {
		case gone[f]:
			continue
		case f.Message != nil && f.Singular():
			content = without(gone, f.Message, content)
		case f.Message != nil:
			items := slices.Clone(content.Items())
			for i := range items {
				if f.List || i%2 == 1 {
					items[i] = without(gone, f.Message, items[i])
				}
			}
			content = schema.Items(items)
		}
		members = append(members, schema.Member{Index: f.Index, Content: content})
	}
	return schema.MessageOf(members...)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
