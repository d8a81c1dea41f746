package swift_test

import (
	"testing"
	"time"

	"whichwire/internal/testenv"
	"whichwire/internal/workload"
)

const patience = 2 * time.Minute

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
