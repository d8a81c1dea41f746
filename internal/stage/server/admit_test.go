package server_test

import (
	"slices"
	"testing"

	"whichwire/runners/go/server/store"
)

func TestAStoreOpensUnderTypesThatHoldAllItsValues(t *testing.T) {
	const id, labels, app = `Pod."id": int32`, `Pod."labels": Labels`, `Labels."app": string`
	const labelMap = `Pod."labels": map from string to string`
	for _, c := range []struct {
		stored, now []string
		opens       bool
	}{
		{[]string{id}, []string{`Pod."id": int64`}, true},
		{[]string{id}, []string{`Pod."id": optional int64`}, true},
		{[]string{labels, app}, []string{labelMap}, true},
		{[]string{`Pod."id": int64`}, []string{id}, false},
		{[]string{`Pod."id": optional int32`}, []string{id}, false},
		{[]string{labels, `Labels."app": bool`}, []string{labelMap}, false},
		{[]string{`Pod."labels": string`}, []string{labelMap}, false},
	} {
		err := store.Header{Version: store.Version, Schema: c.stored}.Admit(slices.Sorted(slices.Values(c.now)))
		if (err == nil) != c.opens {
			t.Errorf("%q under %q: %v", c.stored, c.now, err)
		}
	}
}
