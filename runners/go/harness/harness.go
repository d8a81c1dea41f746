// Package harness is the Go runner's side of docs/runner-protocol.md, apart from the fetch command.
package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/server/contract"
)

const protocol = 1

// Main runs the command in os.Args.
func Main(libraries []codec.Library, messages []*codec.Message) {
	if err := run(libraries, messages, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(libraries []codec.Library, messages []*codec.Message, args []string) error {
	switch {
	case len(args) == 1 && args[0] == "list":
		return json.NewEncoder(os.Stdout).Encode(map[string]any{
			"protocol": protocol, "runtime": Runtime(), "fetch": true, "libraries": Describe(libraries, messages),
		})
	case len(args) == 6 && args[0] == "time":
		library, message, err := Find(libraries, messages, args[1], args[3])
		if err != nil {
			return err
		}
		return timeOperation(library.Open(message), args[2], args[4], args[5])
	default:
		return errors.New("usage: runner list | time LIBRARY OPERATION MESSAGE INPUT OUTPUT")
	}
}

// Find looks up the library and the message that a command names.
func Find(libraries []codec.Library, messages []*codec.Message, library, message string) (codec.Library, *codec.Message, error) {
	l := slices.IndexFunc(libraries, func(l codec.Library) bool { return l.Name == library })
	m := slices.IndexFunc(messages, func(m *codec.Message) bool { return m.Name == message })
	if l < 0 || m < 0 {
		return codec.Library{}, nil, fmt.Errorf("this runner has no library %s or no message %s", library, message)
	}
	return libraries[l], messages[m], nil
}

// Runtime names the Go that built the program. It includes any GOEXPERIMENT, since jsonv2 changes
// encoding/json.
func Runtime() string { return "Go " + strings.TrimPrefix(runtime.Version(), "go") }

// Describe lists the libraries as they work on these messages.
func Describe(libraries []codec.Library, messages []*codec.Message) []contract.Library {
	operations := []string{"encode", "decode"}
	if slices.ContainsFunc(messages, func(m *codec.Message) bool { return m.Path != nil }) {
		operations = append(operations, "peek", "roundtrip")
	}
	descriptions := []contract.Library{}
	for _, library := range libraries {
		traits := append([]string{}, library.Traits...)
		untyped := slices.ContainsFunc(messages, func(m *codec.Message) bool { return library.Open(m).Untyped })
		if untyped && !slices.Contains(traits, "untyped") {
			traits = append(traits, "untyped")
		}
		descriptions = append(descriptions, contract.Library{
			Name: library.Name, Version: version(library.Module), Format: library.Format,
			Operations: operations, Traits: traits, Limits: append([]codec.Limit{}, library.Limits...),
		})
	}
	return descriptions
}

func version(module string) string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			if dependency.Path == module && dependency.Replace != nil {
				return "local"
			} else if dependency.Path == module {
				return strings.TrimSuffix(strings.TrimPrefix(dependency.Version, "v"), "+incompatible")
			}
		}
	}
	return strings.TrimPrefix(runtime.Version(), "go")
}
