package jvm_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/benchmarks/beside"
	"whichwire/internal/lang/jvm"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
)

func BenchmarkAgainstJMH(b *testing.B) {
	java := testenv.Tool(b, "java")
	testenv.Tool(b, "mvn")
	for _, c := range []struct{ library, class string }{{"jackson-json", "JacksonBenchmark"}, {"protobuf-java", "ProtobufBenchmark"}} {
		b.Run(c.library, func(b *testing.B) {
			var classPath string
			beside.Comparison{
				Language: jvm.Language, Library: c.library, Example: "bank", Payload: "account/1", Launches: 2, Tolerance: 0.10,
				Outside: func(program *runner.Program, operation, payloadFile string) (env, argv []string) {
					if classPath == "" {
						classPath = compile(b, program, c.library, c.class)
					}
					return nil, []string{java, "-Djmh.ignoreLock=true", "-cp", classPath, "peer.Score", c.class + "." + operation, payloadFile}
				},
			}.Run(b)
		})
	}
}

// compile builds one JMH class against a library and its generated model, and returns the class path.
func compile(b *testing.B, program *runner.Program, library, class string) string {
	entries, err := jvm.Install(b.Context(), nil, "jmh", "org.openjdk.jmh:jmh-core:1.37", "org.openjdk.jmh:jmh-generator-annprocess:1.37",
		"net.sf.jopt-simple:jopt-simple:5.0.4", "org.apache.commons:commons-math3:3.6.1")
	if err != nil {
		b.Fatal(err)
	}
	table, err := os.ReadFile(filepath.Join(program.Source, "libraries.tsv"))
	if err != nil {
		b.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); cells[0] == library {
			entries = append(entries, cells[3:]...)
		}
	}
	classes := b.TempDir()
	classPath := strings.Join(append(entries, classes), string(os.PathListSeparator))
	if _, err := child.Output(b.Context(), "jmh", nil, "javac", "-processor", "org.openjdk.jmh.generators.BenchmarkProcessor",
		"-cp", classPath, "-d", classes, class+".java", "Score.java", "Turns.java"); err != nil {
		b.Fatal(err)
	}
	return classPath
}
