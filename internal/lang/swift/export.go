package swift

import (
	"io/fs"

	"whichwire/internal/lang/swift/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/workload"
	sources "whichwire/runners/swift"
)

const exportManifest = `// swift-tools-version:5.9
import PackageDescription

let package = Package(
  name: "Models",
  platforms: [.iOS(.v15), .macOS(.v12), .tvOS(.v15), .watchOS(.v8)],
  products: [.library(name: "Models", targets: ["Models", "Wire", "WireClient"])],
  targets: [
    .target(name: "Wire"),
    .target(name: "WireClient", dependencies: ["Wire"]),
    .target(name: "Models", dependencies: ["Wire", "WireClient"]),
  ]
)
`

// export writes the models, their codecs and the client as a package that needs only Foundation.
func export(w *workload.Workload, dir string) error {
	files := runner.Files{
		"Package.swift":               []byte(exportManifest),
		"Sources/Models/Routes.swift": codegen.Client(w),
	}
	addModule(files, "Models", codegen.Models(w.Schema, true))
	for _, module := range []string{"Sources/Wire", "Sources/WireClient"} {
		folder, err := fs.Sub(sources.Sources, module)
		if err == nil {
			err = files.AddFS(module, folder)
		}
		if err != nil {
			return err
		}
	}
	return files.Write(dir)
}
