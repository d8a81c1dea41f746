//go:build unix

package swift_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/lang/swift"
	"whichwire/internal/runner"
)

func TestWhatIsMissingComesWithItsRemedy(t *testing.T) {
	w := loadKinds(t)
	const noHeader = `[ "$1" = --version ] && echo "Swift version 6.0.3" && exit
echo "shim.h:13:10: error: 'microhttpd.h' file not found"; exit 1`
	for name, c := range map[string]struct{ script, reason, remedy string }{
		"no swift":         {"", "isn't on PATH", "swift.org"},
		"another swift":    {"echo python-swiftclient 4.6.0", "isn't the Swift compiler", "swift.org"},
		"an old swift":     {"echo Apple Swift version 5.7.2", "5.7.2 is older", "swift.org"},
		"no libmicrohttpd": {noHeader, "needs libmicrohttpd", "libmicrohttpd-dev"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			t.Setenv("WHICHWIRE_CACHE", dir+"/cache")
			if c.script != "" {
				must(t, os.WriteFile(filepath.Join(dir, "swift"), []byte("#!/bin/sh\n"+c.script+"\n"), 0o755))
			}
			_, err := swift.Language.Server.Build(t.Context(), runner.Request{Workload: w}, runner.ServerOptions{})
			missing, ok := errors.AsType[*runner.Unavailable](err)
			if !ok || !strings.Contains(missing.Reason, c.reason) || !strings.Contains(missing.Remedy, c.remedy) {
				t.Errorf("got %v", err)
			}
		})
	}
}
