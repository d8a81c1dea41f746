package verdict

import (
	"slices"

	"whichwire/internal/results"
)

func (s situation) serverCPU() (results.Advice, bool) {
	aim := goal{name: results.GoalServerCPU, unit: "us", subject: "server CPU per request"}
	options := s.loadOptions()
	if rungs, measured := s.climb(options); measured && len(rungs) > 1 {
		return s.advise(aim, rungs, options), true
	}

	options = s.encodeOptions()
	rungs, measured := s.climb(options)
	if !measured {
		return results.Advice{}, false
	}
	aim.subject = "the server's encoding time per reply"
	advice := s.advise(aim, rungs, options)
	advice.Caveats = append(advice.Caveats, "With no load test to compare, server CPU is estimated from encoding and "+
		"compression times. That leaves out the cost of HTTP, so the share saved will be smaller.")
	return advice, true
}

// loadOptions returns the load rows that differ from today's only in format, library and compression.
func (s situation) loadOptions() []option {
	usable := slices.DeleteFunc(slices.Clone(s.rows.Loads), func(row results.Load) bool {
		return row.Payload != s.Payload || !costsARequest(row, s.Question) || !s.weighs(row.Setup().Coding)
	})
	isToday := func(row results.Load) bool { return row.Library == s.ServerLibrary && row.Compression == s.Compression }
	today, found := first(usable, func(row results.Load) bool { return isToday(row) && row.Transport == "http1" })
	if !found {
		today, _ = first(usable, isToday)
	}

	var options []option
	for _, row := range usable {
		if row.Setting() == today.Setting() {
			options = append(options, option{
				format: row.Format, compression: row.Compression, serverLibrary: row.Library,
				value: row.ServerCPUUS, samples: row.ServerCPUSamplesUS,
			})
		}
	}
	return options
}

// encodeOptions adds each library's encode time to each compressor's time, in microseconds.
func (s situation) encodeOptions() []option {
	var options []option
	for _, row := range s.rows.Codecs {
		if row.Payload != s.Payload || row.Language != s.Server || row.Operation != results.Encode {
			continue
		}
		plain := option{format: row.Format, compression: uncompressed, serverLibrary: row.Library, value: row.MedianNS / 1e3}
		for _, ns := range row.SamplesNS {
			plain.samples = append(plain.samples, ns/1e3)
		}
		options = append(options, plain)
		for _, compressor := range s.rows.Compressors {
			if compressor.Payload == s.Payload && compressor.Format == row.Format && compressor.Compression != uncompressed && s.weighs(compressor.Coding()) {
				compressed := plain.shifted(compressor.CompressNS / 1e3)
				compressed.compression = compressor.Compression
				options = append(options, compressed)
			}
		}
	}
	return options
}
