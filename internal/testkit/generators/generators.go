// Package generators runs every language's code generators and every reference codec, with no toolchain.
package generators

import (
	"errors"
	"fmt"
	"runtime/debug"

	"whichwire/internal/format"
	"whichwire/internal/lang"
	dotnet "whichwire/internal/lang/dotnet/codegen"
	golang "whichwire/internal/lang/golang/codegen"
	"whichwire/internal/lang/golang/servergen"
	js "whichwire/internal/lang/js/codegen"
	jvm "whichwire/internal/lang/jvm/codegen"
	python "whichwire/internal/lang/python/codegen"
	swift "whichwire/internal/lang/swift/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

var byLanguage = map[string]func(w *workload.Workload) error{
	"go": func(w *workload.Workload) error {
		model := golang.NewModel(w)
		return errors.Join(failure(model.Generate()), failure(servergen.Generate(model, nil, runner.ServerOptions{})))
	},
	"swift": func(w *workload.Workload) error {
		swift.Models(w.Schema, true)
		swift.Catalog(w)
		swift.Client(w)
		return nil
	},
	"dotnet": func(w *workload.Workload) error {
		dotnet.Generate(w)
		return nil
	},
	"js": func(w *workload.Workload) error {
		js.Server(w)
		return failure(js.Generate(w))
	},
	"browser": func(*workload.Workload) error { return nil }, // it bundles what js generates
	"jvm": func(w *workload.Workload) error {
		jvm.Jackson(w)
		jvm.Gson(w)
		jvm.Moshi(w)
		jvm.Wire(w)
		jvm.FlatBuffers(w)
		return errors.Join(failure(jvm.Protobuf(w, false)), failure(jvm.Protobuf(w, true)), failure(jvm.Server(w, true)))
	},
	"python": func(w *workload.Workload) error {
		return errors.Join(failure(python.Generate(w)), failure(python.Server(w)))
	},
}

func failure(_ runner.Files, err error) error { return err }

// Check returns every error and panic of the generators and the reference codecs on a workload.
func Check(w *workload.Workload) error {
	var failures []error
	for _, language := range lang.All {
		failures = append(failures, attempt(language.Name, func() error {
			generate := byLanguage[language.Name]
			if generate == nil {
				return errors.New("its generators aren't listed in testkit/generators")
			}
			return generate(w)
		}))
	}
	for _, f := range format.All {
		for _, payload := range w.Payloads {
			failures = append(failures, attempt(f.Name, func() error { return roundTrip(f, payload) }))
		}
	}
	return errors.Join(failures...)
}

func attempt(what string, work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s: panic: %v\n%s", what, value, debug.Stack())
		}
	}()
	if err := work(); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}

func roundTrip(f format.Format, payload workload.Payload) error {
	for _, value := range payload.Values {
		encoded, err := f.Encode(payload.Message, value)
		if err != nil {
			return err
		}
		decoded, err := f.DecodeStrictly(payload.Message, encoded)
		if err != nil {
			return err
		}
		if err := schema.Diff(payload.Message, value, decoded); err != nil {
			return err
		}
	}
	return nil
}
