package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
)

// baseline is what the user runs today. A library is "" where its language is missing.
type baseline struct {
	stage.Choice
	compression string
}

// findBaseline reads LIBRARY[+COMPRESSION]. An end that lacks the library uses its own usual one for
// that format.
func (s *study) findBaseline(ctx context.Context) (today baseline, rows results.Rows, err error) {
	name, compression, _ := strings.Cut(s.Baseline, "+")
	today.Format, today.compression = format.JSON, cmp.Or(compression, compress.None)
	if _, ok := compress.Named(today.compression); !ok {
		return today, rows, badinput.Errorf("--baseline: %q isn't a compression; choose from %s", compression, strings.Join(compress.Names(), ", "))
	}
	ends := map[string]*stage.Runner{}
	var known []string
	for _, languageName := range slices.Compact([]string{s.Server, s.Client}) {
		language, err := lang.Find(languageName, s.Adapters)
		if err != nil {
			return today, rows, err
		}
		r, notes := stage.Prepare(ctx, s.workload, language, s.Options.Options)
		if rows.Add(notes); r == nil {
			continue
		}
		ends[languageName] = r
		for _, library := range r.Listing.Libraries {
			if known = append(known, library.Name); library.Name == name {
				today.Format = library.Format
			}
		}
	}
	if _, isFormat := format.Named(name); isFormat && !slices.Contains(known, name) {
		today.Format = name
	} else if name != "" && len(known) > 0 && !slices.Contains(known, name) {
		return today, rows, badinput.Errorf("--baseline: %q isn't a library of the server or the client; choose from %s", name, strings.Join(known, ", "))
	}
	today.ServerLibrary, today.ClientLibrary = usual(ends[s.Server], name, today.Format), usual(ends[s.Client], name, today.Format)
	return today, rows, nil
}

func usual(r *stage.Runner, wanted, formatName string) string {
	if r == nil {
		return ""
	}
	libraries := slices.DeleteFunc(slices.Clone(r.Listing.Libraries), func(l runner.Library) bool { return l.Format != formatName })
	for _, name := range []string{wanted, r.Language.Standard} {
		if slices.ContainsFunc(libraries, func(l runner.Library) bool { return l.Name == name }) {
			return name
		}
	}
	if len(libraries) == 0 {
		return ""
	}
	return libraries[0].Name
}
