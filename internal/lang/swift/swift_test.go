package swift_test

import (
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/lang/swift"
	"whichwire/internal/schema"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/testenv"
	"whichwire/internal/workload"
)

const patience = 2 * time.Minute

func TestConformance(t *testing.T) { conformance.Run(t, swift.Language) }

func TestFetch(t *testing.T) { conformance.Fetch(t, swift.Language) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// kinds loads the workload that most tests share, so that its models are compiled once.
func kinds(t *testing.T) *workload.Workload {
	t.Helper()
	testenv.Tool(t, "swift")
	return loadKinds(t)
}

func loadKinds(t *testing.T) *workload.Workload {
	t.Helper()
	w, err := workload.Load([]string{"testdata/kinds.proto", "testdata/kinds.json"}, workload.Options{Message: "Log"})
	must(t, err)
	return w
}

func encode(t *testing.T, name string, m *schema.Message, v schema.Value) []byte {
	f, _ := format.Named(name)
	data, err := f.Encode(m, v)
	if err != nil {
		t.Error(err)
	}
	return data
}

func compare(name string, m *schema.Message, want schema.Value, data []byte) error {
	f, _ := format.Named(name)
	got, err := f.DecodeStrictly(m, data)
	if err != nil {
		return err
	}
	return schema.Diff(m, want, got)
}

func expect(t *testing.T, name string, m *schema.Message, want schema.Value, data []byte) {
	t.Helper()
	if err := compare(name, m, want, data); err != nil {
		t.Errorf("%v in %.300q", err, data)
	}
}
