package lang

import (
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/lists"
)

// Stack is one end that a flag can choose, as its language declares it.
type Stack struct {
	// Flag chooses it, and RunsOn is its HTTP library or framework.
	Flag, RunsOn string
	// Needs is what it takes beside the language's toolchain, if anything.
	Needs string
	// Lacks names the compressions and transports that it doesn't have.
	Lacks []string
}

// MissingFormats names the formats for which a language has no built-in library.
func MissingFormats(language runner.Language) []string {
	return without(format.Names(), language.Formats)
}

// Stacks returns a language's client, and its server if it has one.
func Stacks(language runner.Language) []Stack {
	c := language.Client
	client := Stack{Flag: "--client " + language.Name, RunsOn: c.Library}
	client.Lacks = slices.Concat(missingCodings(c.Undoes), unless(len(c.Applies) > 0, "compressed uploads"), unless(c.TLS, "TLS"), unless(c.GRPC, "gRPC"))
	s := language.Server
	if s == nil {
		return []Stack{client}
	}
	codings := lists.Map(s.Codings, func(coding results.Coding) string { return coding.Compression })
	return []Stack{client, {
		Flag: "--server " + language.Name, RunsOn: s.Framework, Needs: s.Needs,
		Lacks: slices.Concat(missingCodings(codings), unless(!s.FixedLevels, "a choice of level"),
			unless(len(s.Undoes) > 0, "compressed uploads"), unless(s.TLS, "TLS"), unless(s.GRPC, "gRPC")),
	}}
}

func missingCodings(has []string) []string {
	return without(without(compress.Names(), has), []string{compress.None})
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
}

func unless(has bool, name string) []string {
	if has {
		return nil
	}
	return []string{name}
}
