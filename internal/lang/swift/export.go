package swift

import (
	"io/fs"
	"regexp"
	"strings"

	"whichwire/internal/lang/swift/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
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
func export(w *workload.Workload, pkg, dir string) error {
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
	return prefixModules(files, pkg).Write(dir)
}

// ownName matches the modules' names, and the methods that they add to Foundation's coders. It matches
// strings too, so as to pass over them.
var ownName = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|\b(?:Models|WireClient|Wire|forModels)\b`)

// prefixModules turns Models into ShopV1Models, and so on, since an app's modules must all differ.
func prefixModules(files runner.Files, pkg string) runner.Files {
	if pkg == "" {
		return files
	}
	prefix := new(schema.Namer).Take(pkg, "app").Pascal
	renamed := runner.Files{}
	for name, source := range files {
		text := ownName.ReplaceAllStringFunc(string(source), func(match string) string {
			switch {
			case match == "forModels":
				return "for" + prefix + "Models"
			case match[0] != '"':
				return prefix + match
			case name == "Package.swift":
				return `"` + prefix + match[1:]
			default:
				return match
			}
		})
		renamed[strings.Replace(name, "Sources/", "Sources/"+prefix, 1)] = []byte(text)
	}
	return renamed
}
