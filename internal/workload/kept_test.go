package workload_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/schema/evolve"
	"whichwire/internal/workload"
)

// randomObject draws members in any order. A key's type seldom changes, so most samples fit the schema.
func randomObject(random *rand.Rand, depth int) string {
	keys := []string{"id", "user name", "userName", "class", "A", "a", "", "[x]", "items", "items_count", "root", "größe", "has_id", "value"}
	var members []string
	for _, k := range random.Perm(len(keys))[:random.IntN(6)] {
		kind := (k + depth) % 9
		if random.IntN(60) == 0 {
			kind = random.IntN(9)
		}
		value := []string{"7", `"x"`, "0.5", "true", "[[1],[]]", `[1,"x",null]`, "{}", "[{}]", `{"1001":{}}`}[kind]
		if depth > 0 {
			value = strings.Replace(value, "{}", randomObject(random, depth-1), 1)
		}
		key, _ := json.Marshal(keys[k])
		members = append(members, string(key)+":"+value)
	}
	if depth == 2 {
		members = append(members, `"common":1`)
	}
	return "{" + strings.Join(members, ",") + "}"
}

// sameFields compares two values by field number, as a reader of the earlier one would see the later.
func sameFields(earlier, later *schema.Message, want, got schema.Value) error {
	for i, f := range later.Fields {
		if i >= len(earlier.Fields) {
			if !f.HoldsNothing(got.Get(f)) {
				return fmt.Errorf("%s appeared", f.Desc.FullName())
			}
			continue
		}
		old := earlier.Fields[i]
		a, b := want.Get(old).Items(), got.Get(f).Items()
		if f.Singular() {
			a, b = []schema.Value{want.Get(old)}, []schema.Value{got.Get(f)}
		}
		if old.Key != f.Key || old.Desc.FullName() != f.Desc.FullName() || len(a) != len(b) || old.HoldsNothing(want.Get(old)) != f.HoldsNothing(got.Get(f)) {
			return fmt.Errorf("%s changed", old.Desc.FullName())
		}
		for n := range a {
			if f.Message != nil && (!f.IsMap() || n%2 == 1) {
				if err := sameFields(old.Message, f.Message, a[n], b[n]); err != nil {
					return err
				}
			} else if a[n].Uint() != b[n].Uint() || a[n].Text() != b[n].Text() {
				return fmt.Errorf("%s has another value", old.Desc.FullName())
			}
		}
	}
	return nil
}

func TestBytesOfEveryEarlierSchemaReadTheSameUnderTheLatest(t *testing.T) {
	appended, refused := 0, 0
	for seed := range uint64(60) {
		random, dir := rand.New(rand.NewPCG(seed, 17)), t.TempDir()
		data, kept := filepath.Join(dir, "sample.json"), workload.Kept{Proto: filepath.Join(dir, schema.RootFile), FBS: evolve.ReadFBS("root_type Root;"), Lock: evolve.Lock{}}
		var history []*workload.Workload
		fbs := ""
		for range 6 {
			sample := randomObject(random, 2)
			if err := os.WriteFile(data, []byte(sample), 0o644); err != nil {
				t.Fatal(err)
			}
			w, err := workload.Load([]string{data}, workload.Options{Kept: kept})
			if err != nil && strings.Contains(err.Error(), "changes no type") {
				refused++
				continue
			} else if err != nil {
				t.Fatalf("seed %d: %s: %v", seed, sample, err)
			}
			if len(history) == 0 {
				fbs = w.Schema.FBS(w.Root)
			} else {
				var notes []string
				// A note would mean that the file's slots or types aren't those that the bytes below are read by.
				if fbs, notes = evolve.ReadFBS(fbs).Extend(w.Schema, w.Evolution.Root, w.Evolution.Fields); len(notes) > 0 {
					t.Fatalf("seed %d: %v\n%s\n%s", seed, notes, w.Schema.Source.Text, fbs)
				}
				appended += len(w.Evolution.Fields)
			}
			if err := os.WriteFile(kept.Proto, []byte(w.Schema.Source.Text), 0o644); err != nil {
				t.Fatal(err)
			}
			history = append(history, w)
		}
		latest := history[len(history)-1]
		for _, earlier := range history {
			for _, name := range []string{format.Protobuf, format.FlatBuffers} {
				f, _ := format.Named(name)
				written, err := f.Encode(earlier.Root, earlier.Data)
				if err != nil {
					t.Fatal(err)
				}
				read, err := f.Decode(latest.Root, written)
				if err == nil {
					err = sameFields(earlier.Root, latest.Root, earlier.Data, read)
				}
				if err != nil {
					t.Fatalf("seed %d, %s: %v\n%s\n%s", seed, name, err, earlier.Schema.Source.Text, latest.Schema.Source.Text)
				}
			}
		}
	}
	if t.Logf("%d fields were appended, and %d of 360 samples refused", appended, refused); appended < 300 {
		t.Error("the samples hardly evolve")
	}
}
