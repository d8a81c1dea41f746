package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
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
			ParseFile: parseWithOnlyOurBodies,
		}
		loaded, err := packages.Load(config, "./...")
		if err != nil || len(loaded) == 0 {
			t.Fatalf("%s: %d packages: %v", system, len(loaded), err)
		}
		for _, p := range loaded {
			for _, err := range p.Errors {
				t.Errorf("%s: %v", system, err)
			}
		}
	}
}

// Of other people's code, the declarations are enough.
func parseWithOnlyOurBodies(files *token.FileSet, name string, source []byte) (*ast.File, error) {
	file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	if err != nil || strings.HasPrefix(name, testenv.Path()) {
		return file, err
	}
	for _, declaration := range file.Decls {
		if function, is := declaration.(*ast.FuncDecl); is {
			function.Body = nil
		}
	}
	return file, nil
}
