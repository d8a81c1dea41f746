package runner

import "time"

// AdapterManifest is the name of the file that makes a folder an Adapter.
const AdapterManifest = "whichwire-adapter.yaml"

// Adapter is a folder of the user's that adds one library, or a whole runner.
type Adapter struct {
	// Dir is the folder's absolute path.
	Dir string `yaml:"-"`

	Name     string `yaml:"name"`
	Language string `yaml:"language"`
	// Dependencies are Go modules, SwiftPM packages or NuGet packages, as Language says.
	Dependencies []Dependency `yaml:"dependencies"`
	// Generate is a command that writes source for the schema; see RunGenerate.
	Generate []string `yaml:"generate"`
	// Run makes the folder a whole runner: the command that speaks the protocol.
	Run []string `yaml:"run"`
	// WarmUp is the least that each launch of a whole runner warms up.
	WarmUp time.Duration `yaml:"warm_up"`
}

// Dependency is a package from a registry or a git URL at Version, or from the local folder Path.
type Dependency struct {
	// Package is a Go module path, a SwiftPM URL or a NuGet id.
	Package string `yaml:"package"`
	Version string `yaml:"version"`
	// Path is absolute once the manifest is loaded.
	Path string `yaml:"path"`
	// Products are the SwiftPM products that the adapter imports.
	Products []string `yaml:"products"`
}
