package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"whichwire/internal/advice"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/stage"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
)

func compressorOf(hop *stack.Hop, compression string) (stack.Compressor, bool) {
	return lists.First(hop.Compressors, func(c stack.Compressor) bool { return c.Compression == compression })
}

// withUsualLevel fills in what the hop that compresses uses by default.
func (t *today) withUsualLevel(coding results.Coding) results.Coding {
	if language, _ := lang.Find(t.App.Language, nil); t.Compressing.OwnCodec && language.Server != nil {
		return withLevel(coding, language.Server.Codings)
	}
	if own, has := compressorOf(t.Compressing, coding.Compression); has {
		coding.Compressor, coding.Level = cmp.Or(coding.Compressor, own.Library), cmp.Or(coding.Level, own.Levels[0])
	}
	return withLevel(coding, nil)
}

// fitLevels are those that are tried against what was sent. Past them, nobody compresses a reply as it is made.
var fitLevels = map[string][]int{"gzip": {1, 2, 3, 4, 5, 6, 7, 8, 9}, "zstd": {1, 3, 7}, "br": {1, 2, 3, 4, 5, 6}}

const (
	// fitBytes of text are enough to tell levels apart.
	fitBytes = 300_000
	// Two implementations of one level differ by this much, so the usual level stands unless another is nearer by more.
	fitTolerance = 0.015
)

// fitCoding returns the level and the compressor that give the bytes that were sent.
func (p *Plan) fitCoding(t *today, compression string, payload workload.Payload) results.Coding {
	if _, known := compress.Named(compression); !known {
		p.warn("baseline-compression", fmt.Sprintf("You compress with %s today, which is measured as gzip.", compression))
		compression = "gzip"
	}
	usual := t.withUsualLevel(results.Coding{Compression: compression})
	if payload.Direction == results.Request {
		return withLevel(results.Coding{Compression: compression}, nil)
	}
	misfit := func(coding results.Coding) float64 {
		var text, sent, ours int
		compressor := stage.Compressor(coding)
		for _, s := range payload.Sent {
			if s.Compression == compression && s.WireBytes > 0 && text < fitBytes {
				packed, _ := compressor.Compress(nil, s.Text) // writing to memory can't fail
				text, sent, ours = text+len(s.Text), sent+s.WireBytes, ours+len(packed)
			}
		}
		return math.Abs(float64(ours-sent)) / float64(max(sent, 1))
	}
	own, _ := compressorOf(t.Compressing, compression)
	best, least := usual, misfit(usual)
	// The very same bytes show the compressor too.
	enough := max(least-fitTolerance, min(least, 1e-9))
	for _, library := range lists.Unique([]string{usual.Compressor, own.Library}) {
		for _, level := range fitLevels[compression] {
			coding := results.Coding{Compression: compression, Level: level, Compressor: library}
			if least > 0 && len(own.Levels) != 1 {
				if off := misfit(coding); off < min(least, enough) {
					best, least = coding, off
				}
			}
		}
	}
	return best
}

// offers lists the codings to weigh: those that the hop can be set to, and that the filter allows.
func (p *Plan) offers(t *today) (codings []results.Coding) {
	hop := t.Compressing
	if hop.Role == stack.CDN {
		return nil // it compresses already, and sets its own levels
	}
	asked := p.filters.Codings
	if len(asked) == 0 {
		for _, name := range compress.Names() {
			asked = append(asked, results.Coding{Compression: name})
		}
	}
	for _, wanted := range asked {
		own, has := compressorOf(hop, wanted.Compression)
		switch {
		case wanted.Compression == compress.None:
			codings = append(codings, results.Uncompressed)
		case !has && len(p.filters.Codings) > 0:
			p.skip("advice to use "+wanted.Compression, hop.Title+" doesn't offer it in its usual build", "see its sizes with `whichwire size`")
		case has && wanted.Level > 0:
			own.Levels = []int{wanted.Level}
		}
		for _, level := range own.Levels {
			codings = append(codings, results.Coding{Compression: own.Compression, Level: level, Compressor: cmp.Or(wanted.Compressor, own.Library)})
		}
	}
	compresses := func(e advice.Endpoint) bool { return e.Coding != results.Uncompressed }
	if !slices.ContainsFunc(codings, func(c results.Coding) bool { return c != results.Uncompressed }) && !slices.ContainsFunc(t.Endpoints, compresses) {
		t.Holes = append(t.Holes, advice.Compression)
	}
	return lists.Unique(codings)
}
