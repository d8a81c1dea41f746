package frameworks_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang/dotnet"
	"whichwire/internal/lang/js"
	"whichwire/internal/lang/python"
	"whichwire/internal/runner"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
	jssources "whichwire/runners/js"
	pythonsources "whichwire/runners/python"
)

// bankFile writes the example's data as JSON.
func bankFile(b *testing.B) string {
	w := servertest.Load(b, "bank")
	json, _ := format.Named(format.JSON)
	data, err := json.Encode(w.Root, w.Data)
	check(b, err)
	return clitest.File(b, "bank.json", string(data))
}

// expressByHand starts one of the apps on the packages that the server has.
func expressByHand(b *testing.B, script string) app {
	testenv.Tool(b, "npm")
	n, err := js.FindNode(b.Context())
	check(b, err)
	var modules []string
	for _, module := range []string{"express/app.js", "libraries/protobufjs/adapter.js"} {
		folder, err := n.Install(b.Context(), jssources.Packages, module, nil)
		check(b, err)
		modules = append(modules, filepath.Join(folder, "node_modules"))
	}
	env := []string{"NODE_ENV=production", "NODE_PATH=" + strings.Join(modules, string(os.PathListSeparator))}
	return start(b, env, n.Path, filepath.Join("express", script), bankFile(b), testenv.Path("examples", "bank", "bank.proto"))
}

func fastAPIByHand(b *testing.B) app {
	testenv.Tool(b, "python3")
	framework, err := python.InstallTool(b.Context(), strings.Fields(pythonsources.ServerRequirements), nil)
	check(b, err)
	return start(b, []string{"PYTHONPATH=" + framework.Folder}, framework.Interpreter, filepath.Join("fastapi", "bank.py"), bankFile(b))
}

func sourcesIn(b *testing.B, folder string) runner.Files {
	files := runner.Files{}
	check(b, files.AddFS("", os.DirFS(folder)))
	return files
}

// springByHand builds the app against the server's jars and protoc's classes.
func springByHand(b *testing.B) app {
	testenv.Tool(b, "javac")
	ours, err := server.Build(b.Context(), servertest.Load(b, "bank"), server.Options{Language: "jvm"})
	check(b, err)
	entries := filepath.SplitList(ours.Command[slices.Index(ours.Command, "-cp")+1])
	entries = slices.DeleteFunc(entries, func(entry string) bool { return filepath.Base(entry) == "app.jar" })
	classPath, files := strings.Join(entries, string(os.PathListSeparator)), sourcesIn(b, "spring")
	dir, err := runner.Cached(b.Context(), "jvm/by-hand-"+files.Key(classPath), files, func(dir string) error {
		_, err := child.Output(b.Context(), dir, nil, "javac", "-proc:none", "-cp", classPath, "-d", "classes", "Bank.java")
		return err
	})
	check(b, err)
	return start(b, nil,
		"java", "-cp", classPath+string(os.PathListSeparator)+filepath.Join(dir, "classes"), "byhand.Bank", "--data="+bankFile(b),
		"--server.address=127.0.0.1", "--server.port=0", "--server.compression.enabled=true", "--server.tomcat.max-keep-alive-requests=-1",
		"--spring.main.banner-mode=off", "--logging.level.root=error",
	)
}

func aspNetByHand(b *testing.B) app {
	testenv.Tool(b, "dotnet")
	files := sourcesIn(b, "aspnet")
	dir, err := runner.Cached(b.Context(), "dotnet/by-hand-"+files.Key(), files, func(dir string) error { return dotnet.Compile(b.Context(), dir) })
	check(b, err)
	return start(b, nil,
		"dotnet", filepath.Join(dir, "out", "Bank.dll"), "--data="+bankFile(b), "--urls=http://127.0.0.1:0", "--Logging:LogLevel:Default=Warning",
	)
}
