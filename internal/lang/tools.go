package lang

import (
	"context"

	"whichwire/internal/lang/generating/flatc"
)

// Tool is an outside program that whichwire can use.
type Tool struct {
	Name string
	// Probe returns its version, or a *runner.Unavailable.
	Probe func(ctx context.Context) (string, error)
}

// Tools lists each language's toolchain, and the programs that they share.
func Tools() []Tool {
	var tools []Tool
	for _, language := range All {
		tools = append(tools, Tool{language.Name, language.Probe})
	}
	return append(tools, Tool{"flatc", func(ctx context.Context) (string, error) {
		compiler, err := flatc.Find(ctx)
		if err != nil {
			return "", err
		}
		return compiler.Version, compiler.RequirePinned()
	}})
}
