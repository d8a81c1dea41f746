package verdict

import (
	"fmt"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// headerBytes is about the least that HTTP, TCP and IP add to a reply.
const headerBytes = 200

func (s situation) bytes() (results.Advice, bool) {
	options := s.sizeOptions()
	rungs, measured := s.climb(options)
	if !measured {
		return results.Advice{}, false
	}
	advice := s.advise(goal{name: results.GoalBytes, unit: "bytes", subject: "the reply"}, rungs, options)
	advice.Library = s.libraryFor(advice.Format)
	advice.Caveats = append(advice.Caveats, s.risks(option{serverLibrary: advice.Library})...)
	if saved := rungs.today().value - rungs.advised().pick.value; saved > 0 && saved < headerBytes {
		advice.Caveats = append(advice.Caveats, fmt.Sprintf(
			"The saving is %s a reply, less than the headers that go with it and that sizes leave out.", units.Bytes(saved)))
	}
	return advice, true
}

func (s situation) sizeOptions() []option {
	var options []option
	for _, row := range s.rows.Sizes {
		if row.Payload == s.Payload && s.weighs(row.Coding()) {
			options = append(options, option{format: row.Format, compression: row.Compression, value: float64(row.Bytes), exact: true})
		}
	}
	return options
}

// libraryFor names a library of the server's language that writes the format, or none if none was timed.
func (s situation) libraryFor(format string) string {
	if format == s.format {
		return s.ServerLibrary
	}
	writers := slices.DeleteFunc(s.encodeOptions(), func(o option) bool {
		return o.format != format || o.compression != uncompressed
	})
	if len(writers) == 0 {
		return ""
	}
	return s.preferred(writers).serverLibrary
}
