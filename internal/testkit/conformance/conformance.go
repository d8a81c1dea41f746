// Package conformance is the one suite that every runner must pass: each library keeps every value of
// each case, or has truly declared that it can't.
package conformance

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/stage/codec"
	"whichwire/internal/sys/lists"
	"whichwire/internal/testkit/testenv"
)

// Run builds the language's runner for the suite, and checks each of its libraries.
func Run(t *testing.T, language runner.Language) {
	requireToolchain(t, language)
	t.Run("cases", func(t *testing.T) { run(t, language, Cases...) })
	t.Run("groups", func(t *testing.T) { run(t, language, Groups) })
}

// sameFormats fails the test unless a program has the formats that its language declares, and no others.
func sameFormats(t *testing.T, language runner.Language, has []string) {
	t.Helper()
	has = slices.Compact(slices.Sorted(slices.Values(has)))
	if declared := slices.Sorted(slices.Values(language.Formats)); !slices.Equal(has, declared) {
		t.Errorf("%s declares %v, and has %v", language.Name, declared, has)
	}
}

func requireToolchain(t *testing.T, language runner.Language) {
	testenv.Slow(t)
	if _, err := language.Probe(t.Context()); errors.As(err, new(*runner.Unavailable)) {
		testenv.Missing(t, language.Name+" ("+err.Error()+")")
	}
}

func run(t *testing.T, language runner.Language, cases ...Case) {
	w := Merged(t, cases...)
	r, rows := stage.Prepare(t.Context(), w, language, stage.Options{})
	for _, failure := range rows.Failed {
		t.Errorf("%s: %s", failure.What, failure.Reason)
	}
	for _, skip := range rows.Skipped {
		t.Run(skip.What, func(t *testing.T) {
			if len(cases) > 1 {
				testenv.Missing(t, skip.What+" ("+skip.Reason+")")
			}
			t.Log("skipped:", skip.Reason)
		})
	}
	if r == nil {
		return
	}

	if len(cases) > 1 && len(rows.Skipped) == 0 {
		listed := lists.Map(r.Listing.Libraries, func(library runner.Library) string { return library.Format })
		sameFormats(t, language, listed)
	}

	var carried sync.Map
	t.Run("libraries", func(t *testing.T) {
		for _, library := range r.Listing.Libraries {
			t.Run(library.Name, func(t *testing.T) {
				t.Parallel()
				// A limit is true if at least one case that it turns away would really have gone wrong.
				borneOut := map[string]bool{}
				for i, payload := range w.Payloads {
					operations := r.Operations(library, payload)
					if !cases[i].Ordinary {
						operations = slices.DeleteFunc(operations, func(operation string) bool {
							return operation != results.Decode && (language.Name != lang.Default || operation == results.Encode)
						})
					}
					reason := library.Refusal(schema.Features(w.Schema, payload.Message, payload.Values))
					if reason != "" && cases[i].Ordinary {
						t.Errorf("%s is ordinary data, but is refused: %s", payload.Name, reason)
					}
					if borneOut[reason] {
						continue
					}
					switch err := codec.VerifyOperations(t.Context(), r, library, payload, operations...); {
					case reason != "":
						borneOut[reason] = err != nil
					case err != nil:
						t.Errorf("%s: %.600v", payload.Name, err)
					default:
						carried.Store([2]string{library.Format, payload.Name}, true)
					}
				}
				for reason, isTrue := range borneOut {
					if !isTrue {
						t.Errorf("it carries every case that it refuses with %q; narrow that limit", reason)
					}
				}
			})
		}
	})
	if language.Name != lang.Default {
		return
	}
	for _, payload := range w.Payloads {
		for _, f := range format.All {
			if _, ok := carried.Load([2]string{f.Name, payload.Name}); !ok {
				t.Errorf("no %s library carries %s", f.Name, payload.Name)
			}
		}
	}
}
