package server

import (
	"whichwire/internal/runner"
	"whichwire/internal/toolchain/golang"
	"whichwire/internal/toolchain/swift"
)

func findLanguage(name string, _ []runner.Adapter) (runner.Language, error) {
	for _, language := range []runner.Language{golang.Language, swift.Language} {
		if language.Name == name {
			return language, nil
		}
	}
	return runner.Language{Name: name}, nil
}
