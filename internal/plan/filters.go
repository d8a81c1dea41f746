package plan

import (
	"cmp"
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

// Filter is the set of names that the user asked for. Empty allows every name.
type Filter []string

// Allows reports whether name passes the filter.
func (f Filter) Allows(name string) bool { return len(f) == 0 || slices.Contains(f, name) }

// AllLibraries, among a load's Libraries, asks for every library that the server has.
const AllLibraries = "all"

// Filters narrow what is measured.
type Filters struct {
	Formats, Libraries Filter
	// Codings have level 0 where the user gave none. Empty allows each compression at its usual level.
	Codings []results.Coding
}

// ParseCoding reads a compression as the flags spell it.
func ParseCoding(text string) (results.Coding, error) {
	name, level, library, err := compress.Parse(text)
	return results.Coding{Compression: name, Level: level, Compressor: library}, err
}

func (f Filters) formats() []format.Format {
	return slices.DeleteFunc(slices.Clone(format.All), func(one format.Format) bool { return !f.Formats.Allows(one.Name) })
}

// codings returns those that were asked for, each with a level: the user's, else the server's, else the usual one.
func (f Filters) codings(servers []results.Coding) (codings []results.Coding) {
	for _, usual := range compress.All {
		asked := f.Codings
		if len(asked) == 0 {
			asked = []results.Coding{{Compression: usual.Name}}
		}
		for _, coding := range asked {
			if coding = withLevel(coding, servers); coding.Compression == usual.Name && !slices.Contains(codings, coding) {
				codings = append(codings, coding)
			}
		}
	}
	return codings
}

// Encodings returns a set-up for each format and compression, with no libraries. With no compression
// asked for, they are uncompressed.
func (f Filters) Encodings() (setups []results.Setup) {
	for _, coding := range f.askedOrNone(nil) {
		for _, one := range f.formats() {
			setups = append(setups, results.Setup{Format: one.Name, Transport: results.HTTP1, Coding: coding})
		}
	}
	return setups
}

func (f Filters) askedOrNone(servers []results.Coding) []results.Coding {
	if len(f.Codings) == 0 {
		return []results.Coding{results.Uncompressed}
	}
	return f.codings(servers)
}

func withLevel(coding results.Coding, servers []results.Coding) results.Coding {
	usual, _ := compress.Named(coding.Compression)
	own, _ := sameCompressor(servers, coding)
	coding.Level = cmp.Or(coding.Level, own.Level, usual.Level)
	return coding
}

func sameCompressor(codings []results.Coding, like results.Coding) (results.Coding, bool) {
	return lists.First(codings, func(c results.Coding) bool {
		return c.Compression == like.Compression && c.Compressor == like.Compressor
	})
}

func withUncompressed(codings []results.Coding) []results.Coding {
	return lists.Unique(append([]results.Coding{results.Uncompressed}, codings...))
}
