package main

import (
	"os"
	"testing"

	"golang.org/x/tools/go/packages"

	"whichwire/internal/testkit/testenv"
)

// Type-checking from source finds what a cross-build would, in seconds and not minutes.
func TestCodeIsRightForMacOSAndWindows(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for _, system := range []string{"darwin", "windows"} {
		config := &packages.Config{
			Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax,
			Dir:  testenv.Path(), Env: append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"),
		}
		loaded, err := packages.Load(config, "./...")
		if err != nil || len(loaded) == 0 {
			t.Fatalf("%s: %d packages: %v", system, len(loaded), err)
		}
		packages.Visit(loaded, nil, func(p *packages.Package) {
			for _, err := range p.Errors {
				t.Errorf("%s: %v", system, err)
			}
		})
	}
}
