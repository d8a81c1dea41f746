package frameworks_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang/js"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

// expressOn starts the app on a release of Express, as an ES module or as CommonJS, with the lines that
// the steps give for loading their packages.
func expressOn(t *testing.T, program, release, system string) starter {
	node, err := js.FindNode(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	packages, err := node.Install(t.Context(), os.DirFS("testdata"), "packages/load.cjs", nil)
	if err != nil {
		t.Fatal(err)
	}
	loads, own := regexp.MustCompile("`(import [^`]+)`"), `import express from "RELEASE"; import protobuf from "protobufjs"; import old from "compression"`
	if system == "cjs" {
		loads, own = regexp.MustCompile("`(const [^`]+require[^`]+)`"), `const express = require("RELEASE"), protobuf = require("protobufjs"), old = require("compression")`
	}
	return func(t *testing.T, dir string, env []string, steps []results.Step) string {
		lines := []string{strings.ReplaceAll(own, "RELEASE", release)}
		for _, step := range steps {
			for _, load := range loads.FindAllStringSubmatch(step.Text, -1) {
				if !slices.Contains(lines, load[1]) {
					lines = append(lines, load[1])
				}
			}
		}
		source, err := os.ReadFile(filepath.Join(dir, "app.js"))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, "app."+system), []byte(strings.Join(append(lines, string(source)), ";\n")), 0o644)
		}
		if err == nil {
			err = os.Symlink(filepath.Join(packages, "node_modules"), filepath.Join(dir, "node_modules"))
		}
		if err != nil {
			t.Fatal(err)
		}
		return steptest.Start(t, dir, env, program, "app."+system)
	}
}

func TestExpress(t *testing.T) {
	node := testenv.Tool(t, "node")
	t.Parallel()
	cbor, msgpack, protobuf := migrate(format.CBOR, "cbor-x"), migrate(format.MessagePack, "msgpackr"), migrate(format.Protobuf, "protobufjs")
	for release, system := range map[string]string{"express": "mjs", "express4": "cjs"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			run(t, "express", "testdata/express", expressOn(t, node, release, system),
				trial{name: "settings and Protobuf", changes: []stack.Change{minify, revalidate, gzipUpload, protobuf, offer("gzip:1")}},
				trial{name: "br and CBOR", changes: []stack.Change{cbor, uploading(cbor), compressing(cbor, replacing(offer("br:5", "gzip:6")))}, env: compresses},
				trial{name: "MessagePack", changes: []stack.Change{revalidate, msgpack, uploading(msgpack), compressing(msgpack, offer("gzip:9"))}},
			)
		})
	}
}

func TestExpressWithZstd(t *testing.T) {
	testenv.Tool(t, "node")
	node := testenv.Tool(t, "node-with-zstd")
	t.Parallel()
	run(t, "express", "testdata/express", expressOn(t, node, "express", "cjs"),
		trial{name: "zstd", changes: []stack.Change{revalidate, offer("zstd:3", "gzip:6")}})
}
