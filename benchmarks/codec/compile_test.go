package codec_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"whichwire/internal/lang/golang"
	"whichwire/internal/runner"
	"whichwire/internal/workload"
)

// BenchmarkCompile times the build of a runner for a new schema, once the libraries are compiled. No two
// of the objects share a shape. 5,000 paths must take under a minute.
func BenchmarkCompile(b *testing.B) {
	warm, _ := load("tasks", "single")
	must(golang.Language.Build(b.Context(), runner.Request{Workload: warm}))
	for _, paths := range []int{20, 5000} {
		b.Run(fmt.Sprint(paths, "-paths"), func(b *testing.B) {
			for range b.N {
				file := filepath.Join(b.TempDir(), "reply.json")
				check(os.WriteFile(file, distinctPaths(paths), 0o644))
				w := must(workload.Load([]string{file}, workload.Options{}))
				if program := must(golang.Language.Build(b.Context(), runner.Request{Workload: w})); len(program.Failed) > 0 {
					b.Fatal(program.Failed)
				}
			}
		})
	}
}

// distinctPaths returns objects of nine members, under keys that no cache has seen.
func distinctPaths(paths int) []byte {
	values := []string{`"text"`, "1", "0.5", "true", `["a"]`, `"more"`, "null", "[1]", `"last"`}
	var objects []string
	for i := range paths / (len(values) + 1) {
		var members []string
		for j, value := range values {
			members = append(members, fmt.Sprintf(`"%s_%c":%s`, word(i), 'a'+j, value))
		}
		objects = append(objects, fmt.Sprintf(`"%s":{%s}`, word(i), strings.Join(members, ",")))
	}
	// Small groups keep inference from taking the objects for a map's values.
	var groups []string
	for group := range slices.Chunk(objects, 5) {
		groups = append(groups, "{"+strings.Join(group, ",")+"}")
	}
	for len(groups) > 1 {
		var parents []string
		for children := range slices.Chunk(groups, 5) {
			var members []string
			for i, child := range children {
				members = append(members, fmt.Sprintf(`"in_%s":%s`, word(len(groups)*100+len(parents)*5+i), child))
			}
			parents = append(parents, "{"+strings.Join(members, ",")+"}")
		}
		groups = parents
	}
	return fmt.Appendf(nil, `{"new_%s":%s}`, word(int(time.Now().UnixMilli()%1e9)), groups[0])
}

// word writes a number in letters, so that it doesn't look like an id.
func word(n int) string {
	return "k" + strings.Map(func(digit rune) rune { return 'g' + digit - '0' }, fmt.Sprint(n))
}
