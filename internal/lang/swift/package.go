package swift

import (
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/lang/swift/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/workload"
	sources "whichwire/runners/swift"
)

const programManifest = `// swift-tools-version:5.9
import PackageDescription

let package = Package(
  name: "whichwire",
  platforms: [.macOS(.v13)],
  products: [
    .executable(name: "whichwire-runner", targets: ["RunnerMain"]),
    .executable(name: "whichwire-server", targets: ["ServerMain"]),
  ],
  dependencies: [%s],
  targets: [
    .target(name: "Wire"),
    .target(name: "Harness", dependencies: ["Wire"]),
    .target(name: "CTransfer", linkerSettings: [.linkedLibrary("dl", .when(platforms: [.linux]))]),
    .target(name: "Runner", dependencies: ["Harness", "CTransfer"]),
    .systemLibrary(name: "CMicrohttpd", pkgConfig: "libmicrohttpd"),
    .systemLibrary(name: "CZlib"),
    .target(name: "Server", dependencies: ["Harness", "CMicrohttpd", "CZlib"]),
    .target(name: "Models", dependencies: ["Harness"]),
    .executableTarget(name: "RunnerMain", dependencies: ["Runner", %[2]s]),
    .executableTarget(name: "ServerMain", dependencies: ["Server", %[2]s]),
%s  ]
)
`

const mainSource = `import Harness
import %s
%s
%[1]s.start(Models.catalog(), ownAdapters: [%[3]s])
`

// programFiles is the package that holds both programs. Building one compiles nothing of the other.
func programFiles(w *workload.Workload, libraries []ownLibrary) (runner.Files, error) {
	files := runner.Files{}
	if err := files.AddFS("", sources.Sources); err != nil {
		return nil, err
	}
	addModule(files, "Models", codegen.Models(w.Schema, false))
	files["Sources/Models/Catalog.swift"] = codegen.Catalog(w)

	modules, imports := []string{`"Models"`}, "import Models\n"
	var packages, adapters []string
	var targets string
	for _, library := range libraries {
		addModule(files, library.module, library.files)
		for _, dependency := range library.packages() {
			if !slices.Contains(packages, dependency) {
				packages = append(packages, dependency)
			}
		}
		modules = append(modules, codegen.Literal(library.module))
		imports += "import " + library.module + "\n"
		targets += "    " + library.target() + ",\n"
		adapters = append(adapters, library.module+".whichwireAdapter()")
	}
	files["Package.swift"] = fmt.Appendf(nil, programManifest, lines(packages), strings.Join(modules, ", "), targets)
	for _, p := range []product{runnerProduct, serverProduct} {
		files["Sources/"+p.module+"Main/main.swift"] = fmt.Appendf(nil, mainSource, p.module, imports, strings.Join(adapters, ", "))
	}
	return files, nil
}

func addModule(files runner.Files, module string, content runner.Files) {
	for name, text := range content {
		files["Sources/"+module+"/"+name] = text
	}
}

func lines(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n    " + strings.Join(items, ",\n    ") + ",\n  "
}
