// Package enginetest runs exported projects on their real engines, for tests and benchmarks.
package enginetest

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"testing"

	"whichwire/internal/runner"
	"whichwire/internal/stage/engine/locust"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// Serve runs `whichwire serve` until the test ends, and returns its URL.
func Serve(t testing.TB, input string) string {
	t.Helper()
	cmd := clitest.Command(t, "serve", input, "--listen", "127.0.0.1:0", "--grpc-listen", "off")
	var stderr child.Tail
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	first, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("serve: %v\n%s", err, stderr.String())
	}
	words := strings.Fields(first)
	return words[len(words)-1]
}

// Locust installs Locust as the product does.
func Locust(t testing.TB) locust.Installation {
	t.Helper()
	installation, err := locust.Install(t.Context(), nil)
	if unavailable, is := errors.AsType[*runner.Unavailable](err); is {
		testenv.Missing(t, "Locust ("+unavailable.Reason+")")
	} else if err != nil {
		t.Fatal(err)
	}
	return installation
}

// Command returns the command of an export's README, with flags that only quieten it.
func Command(t testing.TB, engine string) []string {
	t.Helper()
	switch engine {
	case "gatling":
		return []string{testenv.Tool(t, "mvn"), "--batch-mode", "--no-transfer-progress", "gatling:test"}
	case "k6":
		return []string{testenv.Tool(t, "k6"), "run", "--no-usage-report", "--quiet", "--address=", "script.js"}
	default:
		return Locust(t).Locust("--headless", "--only-summary")
	}
}

// Run runs the project in dir against the target, and returns all that it printed.
func Run(t testing.TB, argv []string, dir, target string, env ...string) (string, error) {
	t.Helper()
	// These are for Maven's own JVM, which starts sooner with them. Gatling has another.
	maven := "MAVEN_OPTS=" + os.Getenv("MAVEN_OPTS") + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
	cmd := child.Command(t.Context(), append([]string{"WHICHWIRE_TARGET=" + target, maven}, env...), argv...)
	cmd.Dir = dir
	printed, err := cmd.CombinedOutput()
	return string(printed), err
}
