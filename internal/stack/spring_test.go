package stack_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang/jvm"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
	sources "whichwire/runners/jvm"
)

// springJars installs the built-in server's Spring Boot, and what the test app needs beside it.
func springJars(t *testing.T) []string {
	t.Helper()
	var boot, others []string
	for line := range strings.Lines(sources.Dependencies) {
		switch set, artifact, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case set == "spring-boot":
			boot = append(boot, artifact)
		case set == "spring-cbor" || strings.Contains(artifact, ":jackson-annotations:") || strings.Contains(artifact, ":msgpack-core:"):
			others = append(others, artifact)
		}
	}
	var jars []string
	for name, artifacts := range map[string][]string{"spring-boot": boot, "spring-steps": others} {
		installed, err := jvm.Install(t.Context(), nil, name, artifacts...)
		if err != nil {
			t.Fatal(err)
		}
		jars = append(jars, installed...)
	}
	return jars
}

// startSpring builds and starts the test app, with the changes' steps and then the team's own.
func startSpring(t *testing.T, changes []stack.Change, own ...results.Step) (url string) {
	t.Helper()
	dir, wantsCBOR := steptest.Copy(t, "testdata/spring"), false
	for _, change := range changes {
		wantsCBOR = wantsCBOR || change.Format == format.CBOR
		for _, step := range stack.Find(stack.Server, "spring").Steps(change) {
			if strings.Contains(step.Text, "the same `package` line") {
				step.Code = "package users;\n" + step.Code
			}
			steptest.Paste(t, dir, step)
		}
	}
	for _, step := range own {
		steptest.Paste(t, dir, step)
	}
	classPath := "."
	for _, jar := range springJars(t) {
		if wantsCBOR || !strings.Contains(jar, "dataformat-cbor") {
			classPath += string(os.PathListSeparator) + jar
		}
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.java"))
	javac := []string{"javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-encoding", "UTF-8", "-cp", classPath, "-d", "."}
	if _, err := child.Output(t.Context(), dir, nil, append(javac, files...)...); err != nil {
		t.Fatal(err)
	}
	return steptest.Start(t, dir, nil, "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir="+dir, "-cp", classPath, "users.UsersApplication")
}

func TestSpringSteps(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	testenv.Tool(t, "javac")
	testenv.Tool(t, "mvn")
	before := steptest.Capture(t, startSpring(t, nil))
	gzip := []results.Coding{{Compression: "gzip", Level: 6}}

	t.Run("every kind together", func(t *testing.T) {
		changes := []stack.Change{
			{Kind: results.Revalidate},
			{Kind: results.Minify, Spaced: true, Escaped: true},
			{Kind: results.Compress, Codings: gzip, MinBytes: 500, Format: format.CBOR, MediaType: "application/cbor"},
			{Kind: results.Compress, Codings: gzip, Upload: true},
			{Kind: results.Migrate, Library: "jackson-cbor", Format: format.CBOR, MediaType: "application/cbor"},
		}
		url := startSpring(t, changes)
		before.Check(t, url, changes...)
		coding, _ := compress.Named("gzip")
		huge, _ := coding.Compress(nil, bytes.Repeat([]byte(" "), 11<<20))
		reply := steptest.Post(t, url+"/users", huge, "Content-Type", "application/json", "Content-Encoding", "gzip")
		if reply.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("an upload that inflates past the limit gives %d", reply.StatusCode)
		}
	})

	t.Run("the team's encoder, and compression in place of the old", func(t *testing.T) {
		changes := []stack.Change{
			{Kind: results.Compress, Codings: gzip, MinBytes: 500, Compresses: true, Format: format.MessagePack, MediaType: "application/msgpack"},
			{Kind: results.Migrate, Library: "msgpack-core", Format: format.MessagePack, MediaType: "application/msgpack"},
		}
		before.Check(t, startSpring(t, changes, results.Step{
			Text: "have each handler take", File: "UsersApplication.java",
			Code: "ResponseEntity<Object> list(@RequestHeader HttpHeaders request) { return BinaryReplies.ok(request, USERS, UsersApplication::encode); }",
		}), changes...)
	})
}
