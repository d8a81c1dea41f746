package jvm

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"whichwire/internal/lang/jvm/codegen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	sources "whichwire/runners/jvm"
)

const springJackson = "spring-jackson"

var server = runner.Server{
	Framework: "Spring Boot",
	// Tomcat has only gzip, at zlib's default level.
	Codings:     []results.Coding{{Compression: "gzip", Level: 6}},
	FixedLevels: true,
	Undoes:      codings,
	TLS:         true,
	// On two cores, its cost stands still from 3 to 8 s while HotSpot works through its queue, and settles at 13.
	WarmUp: runner.WarmUp{Time: 15 * time.Second, Calls: 2000},
	Build:  buildServer,
}

// served are the runner's families that the server has too, with the generated classes that lead to
// each. The first library of a format is its default, and Spring's own comes before them all.
var served = []struct{ family, bindings, mappings string }{
	{"jackson", codegen.JSONBindings, ""},
	{"gson", codegen.JSONBindings, ""},
	{"protobuf-java", codegen.ProtobufBindings, codegen.ProtobufMappings},
	{"flatbuffers-java", codegen.FlatBuffersBindings, codegen.FlatBuffersMappings},
}

const (
	serverClass = "whichwire.spring.App"
	archiveFile = "classes.jsa"
)

func buildServer(ctx context.Context, req runner.Request, _ runner.ServerOptions) (*runner.Program, error) {
	jdk, err := probe(ctx)
	if err != nil {
		return nil, err
	}
	framework, classPath, err := buildFramework(ctx, req, jdk)
	if err != nil {
		return nil, err
	}
	protoc, err := installProtoc(ctx, req.Progress)
	if err != nil {
		return nil, err
	}
	program := &runner.Program{}
	program.LeaveOutAdapters(req.Adapters)
	flat, err := flatModel(ctx, req)
	withFlat := err == nil
	if errors.As(err, new(*runner.Unavailable)) {
		program.LeaveOut("jvm flatbuffers-java", err)
	} else if err != nil {
		return nil, err
	}
	files, err := codegen.Server(req.Workload, withFlat)
	if err != nil {
		return nil, err
	}
	files[tableFile] = serverTable(withFlat)
	fbs := req.Workload.Schema.FBS(req.Workload.Root)
	program.Source, err = runner.Cached(ctx, "jvm/server-"+files.Key(framework, fbs), files, func(dir string) error {
		req.Progress.Start("Compiling the Spring Boot server")
		if err := runProtoc(ctx, protoc, dir, "--java_out=."); err != nil {
			return err
		}
		if withFlat {
			if err := flat.finish(dir); err != nil {
				return err
			}
		}
		return javac(ctx, dir, classPath)
	})
	if err != nil {
		return nil, err
	}
	program.Command = slices.Concat(java, []string{
		"-XX:SharedArchiveFile=" + filepath.Join(framework, archiveFile),
		"-cp", joinPaths(append(classPath, filepath.Join(program.Source, "classes"))), serverClass, filepath.Join(program.Source, tableFile),
	})
	return program, nil
}

func serverTable(withFlat bool) []byte {
	row := func(l library, bindings, mappings string) []byte {
		if mappings != "" {
			mappings = "generated." + mappings
		}
		return []byte(strings.Join([]string{l.name, l.version, l.adapter, "generated." + bindings, mappings}, "\t") + "\n")
	}
	own := library{springJackson, pinned("tools.jackson.core:jackson-databind"), "whichwire.spring.SpringJackson"}
	table := row(own, codegen.JSONBindings, "")
	for _, s := range served {
		for _, l := range familyNamed(s.family).libraries {
			if withFlat || s.mappings != codegen.FlatBuffersMappings {
				table = append(table, row(l, s.bindings, s.mappings)...)
			}
		}
	}
	return table
}

// buildFramework installs and compiles what serves every schema, and returns its folder and class path.
func buildFramework(ctx context.Context, req runner.Request, jdk string) (dir string, classPath []string, err error) {
	if classPath, err = installSets(ctx, req, "spring-boot"); err != nil {
		return "", nil, err
	}
	folders := []string{"harness", "spring"}
	for _, s := range served {
		jars, err := installSets(ctx, req, s.family)
		if err != nil {
			return "", nil, err
		}
		classPath, folders = append(classPath, jars...), append(folders, familyNamed(s.family).adapters...)
	}
	files := runner.Files{"classes/application.properties": sources.Properties}
	for _, folder := range folders {
		if err := addSources(files, folder, folder); err != nil {
			return "", nil, err
		}
	}
	dir, err = runner.Cached(ctx, "jvm/spring-"+files.Key(jdk, joinPaths(classPath)), files, func(dir string) error {
		req.Progress.Start("Preparing Spring Boot")
		if err := javac(ctx, dir, classPath); err != nil {
			return err
		}
		if err := writeJar(dir); err != nil {
			return err
		}
		return archiveClasses(ctx, dir, append(slices.Clone(classPath), filepath.Join(dir, "app.jar")))
	})
	return dir, append(classPath, filepath.Join(dir, "app.jar")), err
}

// writeJar packs the classes, since the JVM archives none that lie in a folder.
func writeJar(dir string) error {
	var packed bytes.Buffer
	jar := zip.NewWriter(&packed)
	if err := errors.Join(jar.AddFS(os.DirFS(filepath.Join(dir, "classes"))), jar.Close()); err != nil {
		return err
	}
	return runner.Files{"app.jar": packed.Bytes()}.Write(dir)
}

// rehearsal is the CONFIG of a server with nothing to serve.
const rehearsal = `{"listen": "127.0.0.1:0", "routes": {"list": "/list", "get": "/get/{id}"}, "formats": [], "keys": [], "payloads": [],
 "stream": false, "etag": false, "as_sent": false, "data": {"json": "empty", "protobuf": "empty"}}`

// archiveClasses starts the server once, to save its parsed classes for later starts. That is the JVM's
// class data sharing, which leaves compiled code as it is. A JVM that lacks it just starts more slowly.
func archiveClasses(ctx context.Context, dir string, classPath []string) error {
	if err := (runner.Files{"rehearsal.json": []byte(rehearsal), "empty": nil}).Write(dir); err != nil {
		return err
	}
	arguments := []string{"-XX:ArchiveClassesAtExit=" + archiveFile, "-cp", joinPaths(classPath), serverClass, "empty", "rehearsal.json"}
	_, _ = child.Output(ctx, dir, nil, slices.Concat([]string{"java"}, shortLived, arguments)...)
	return ctx.Err()
}
