package golang

import (
	"path"
	"strings"

	"google.golang.org/protobuf/types/descriptorpb"

	"whichwire/internal/runner"
	"whichwire/internal/schema"
)

var protoc = runner.Protoc{
	Name:    "go",
	Needs:   "go install google.golang.org/protobuf/cmd/protoc-gen-go@latest, and put your module's path in each M option",
	Options: protocOptions,
}

// protocOptions gives an import path to each file that has none, as protoc-gen-go demands.
func protocOptions(source *schema.Source) []string {
	options := []string{"paths=source_relative"}
	for file := range source.Files() {
		if declared, _ := file.Options().(*descriptorpb.FileOptions); declared.GetGoPackage() != "" {
			continue
		}
		name := file.Path()
		if file == source.File {
			name = schema.RootFile
		}
		pkg := strings.Join(schema.Words(string(file.Package()), "schema"), "")
		options = append(options, "M"+name+"="+path.Join("example.com/app/gen/go", path.Dir(name))+";"+pkg+"pb")
	}
	return options
}
