package conformance

import (
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/schema"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

// Case is one input of the suite.
type Case struct {
	// Inputs are examples, or files under testdata.
	Inputs  []string
	Message string
	Records string
	// Ordinary data must be carried by every library, in every operation.
	Ordinary bool
}

// Cases is the suite, apart from Groups. The one with an Any comes first, as schema.Merge needs.
var Cases = []Case{
	{Inputs: []string{"awkward/known.proto", "awkward/known.json"}, Message: "Known"},
	{Inputs: []string{"bank"}, Records: "account/1", Ordinary: true},
	{Inputs: []string{"beers"}, Records: "5", Ordinary: true},
	{Inputs: []string{"beers"}, Records: "0"},
	{Inputs: []string{"documents"}, Records: "single", Ordinary: true},
	{Inputs: []string{"tasks"}, Records: "10", Ordinary: true},
	{Inputs: []string{"cases/nested_arrays.json"}},
	{Inputs: []string{"cases/null_elements.json"}},
	{Inputs: []string{"cases/key_collision.json"}},
	{Inputs: []string{"cases/late_float.ndjson"}},
	{Inputs: []string{"cases/big_ints.proto", "cases/big_ints.json"}},
	{Inputs: []string{"cases/leading_zeros_bom.csv"}},
	{Inputs: []string{"cases/same_name_enums.proto", "cases/same_name_enums.json"}},
	{Inputs: []string{"cases/empty_vs_absent.proto", "cases/empty_vs_absent.ndjson"}, Records: "single"},
	{Inputs: []string{"cases/recursive.proto"}, Message: "Folder"},
	{Inputs: []string{"cases/lazy_decode.json"}},
	{Inputs: []string{"cases/oneof_interleaved.proto"}},
	{Inputs: []string{"cases/null_in_oneof.proto", "cases/null_in_oneof.json"}},
	{Inputs: []string{"awkward/keys.json"}},
	{Inputs: []string{"awkward/mixed.json"}},
	{Inputs: []string{"awkward/deep.json"}},
	{Inputs: []string{"awkward/numbers.json"}, Records: "single"},
	{Inputs: []string{"awkward/kinds.proto"}, Message: "Kinds"},
	{Inputs: []string{"awkward/kinds.proto", "awkward/kinds_limits.json"}, Message: "Edges"},
}

// Groups needs a build of its own, because groups change the syntax of the whole flat .proto.
var Groups = Case{Inputs: []string{"awkward/legacy.proto"}, Message: "Shipment"}

// Name is the case's last input, and its payload where it names one.
func (c Case) Name() string {
	return strings.TrimSpace(filepath.Base(c.Inputs[len(c.Inputs)-1]) + " " + c.Records)
}

// Load reads the case as a workload with one payload, which is named after the case.
func (c Case) Load(t testing.TB) *workload.Workload {
	t.Helper()
	var inputs []string
	for _, name := range c.Inputs {
		if strings.Contains(name, "/") {
			name = testenv.Path("testdata", name)
		}
		inputs = append(inputs, name)
	}
	w, err := workload.Load(inputs, workload.Options{Message: c.Message, Records: strings.Fields(c.Records)})
	if err != nil {
		t.Fatal(err)
	}
	w.Payloads[0].Name = c.Name()
	return w
}

// Merged joins the cases into one workload, with their payloads in order, so that one build serves all.
func Merged(t testing.TB, cases ...Case) *workload.Workload {
	t.Helper()
	merged := cases[0].Load(t)
	schemas := []*schema.Schema{merged.Schema}
	for _, c := range cases[1:] {
		w := c.Load(t)
		payload := w.Payloads[0]
		schemas, merged.Payloads = append(schemas, w.Schema), append(merged.Payloads, payload)
		merged.Extra = append(merged.Extra, payload.Message)
		if path := w.Peeks[payload.Message]; path != nil {
			merged.Peeks[payload.Message] = path
		}
	}
	merged.Schema = schema.Merge(schemas...)
	return merged
}
