package testenv

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders of internal. Each may import only those after it.
var layers = []string{"testkit", "plan", "verify", "stage", "report", "advice", "stack", "network", "lang", "runner", "workload", "format", "input", "schema", "results", "sys"}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...")
	list.Dir = Path()
	printed, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(path string) int { return slices.Index(layers, strings.Split(path, "/")[2]) }
	for line := range strings.Lines(string(printed)) {
		paths := strings.Fields(line)
		if layerOf(paths[0]) < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, "whichwire/internal/") && layerOf(imported) < layerOf(paths[0]) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}
