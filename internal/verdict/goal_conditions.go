package verdict

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// breakEven finds the bandwidth at which today's library, compressed, spends on compressing and
// decompressing just what it saves on the wire.
func (s situation) breakEven(rungs ladder, options []option) (kbps float64, conditions []string) {
	compression := rungs.advised().pick.compression
	if compression == uncompressed {
		compression = compressionPreference[0]
	}
	plain, hasPlain := s.todayWith(uncompressed, options)
	compressed, hasCompressed := s.todayWith(compression, options)
	if !hasPlain || !hasCompressed {
		return 0, nil
	}
	if compressed.bytes >= plain.bytes {
		return 0, []string{compression + " doesn't shrink this reply, so it pays at no bandwidth."}
	}
	extraMS := compressed.phases.EncodeMS + compressed.phases.DecompressMS - plain.phases.EncodeMS - plain.phases.DecompressMS
	// The compressor's own row is the steadier figure: it isn't the difference of two noisy ones.
	if row, found := first(s.rows.Compressors, func(row results.Compressor) bool {
		return row.Payload == s.Payload && row.Format == s.format && row.Compression == compression
	}); found {
		extraMS = (row.CompressNS + row.DecompressNS) / 1e6
	}
	if extraMS <= 0 {
		return 0, nil
	}
	kbps = units.Round(8*float64(plain.bytes-compressed.bytes)/extraMS, 2)
	return kbps, []string{fmt.Sprintf("%s breaks even at about %s: on a faster link it costs more time than it saves.", compression, units.Kbps(kbps))}
}

func (s situation) todayWith(compression string, options []option) (option, bool) {
	s.Compression = compression
	return first(options, func(o option) bool { return s.step(o) == results.Stay })
}

// The search for a bandwidth that changes the advice.
const (
	slowestKbps   = 50
	fastestKbps   = 10e6
	bandwidthStep = 1.1
)

// atOtherBandwidths finds the nearest slower and faster links on which the advice would differ. It
// changes only the time that each option's bytes spend on the wire.
func (s situation) atOtherBandwidths(rungs ladder, options []option, link results.Link) (conditions []string) {
	start, measured := link.DownKbps, link.DownKbps
	if measured == 0 {
		start, measured = fastestKbps, math.Inf(1)
	}
	for _, way := range []struct {
		word   string
		factor float64
	}{{"Below", 1 / bandwidthStep}, {"Above", bandwidthStep}} {
		for kbps := start * way.factor; kbps >= slowestKbps && kbps <= fastestKbps; kbps *= way.factor {
			modelled := slices.Clone(options)
			for i, o := range modelled {
				modelled[i] = o.shifted(8 * float64(o.bytes) * (1/kbps - 1/measured))
			}
			if other, _ := s.climb(modelled); other.advised().step != rungs.advised().step {
				conditions = append(conditions, fmt.Sprintf("%s an estimated %s, with the same round trip, the advice becomes: %s.",
					way.word, units.Kbps(units.Round(kbps, 2)), s.action(other.advised())))
				break
			}
		}
	}
	return conditions
}

func (s situation) onColdConnection(rungs ladder, judged connection) []string {
	for _, c := range connections {
		if c.state == judged.state {
			continue
		}
		options, _ := s.fetchOptions(c)
		if other, measured := s.climb(options); measured && other.advised().step != rungs.advised().step {
			return []string{fmt.Sprintf("On a %s the advice becomes: %s.", c, s.action(other.advised()))}
		}
	}
	return nil
}

// readingOneField weighs the options again with each client library's peek in place of its decode.
func (s situation) readingOneField(rungs ladder, options []option) []string {
	var fastest results.Codec
	peeking := slices.Clone(options)
	for i, o := range options {
		if peek, found := s.codec(s.Client, o.clientLibrary, results.Peek); found {
			peeking[i] = o.shifted(min(0, peek.MedianNS/1e6-o.phases.DecodeMS))
			if fastest.Library == "" || peek.MedianNS < fastest.MedianNS {
				fastest = peek
			}
		}
	}
	if fastest.Library == "" {
		return nil
	}
	text := fmt.Sprintf("If the client reads only one field, %s does it in %s", fastest.Library, units.Nanoseconds(fastest.MedianNS))
	if today, found := s.codec(s.Client, s.ClientLibrary, results.Peek); found && today.Library != fastest.Library {
		text += fmt.Sprintf(" against %s for %s", units.Nanoseconds(today.MedianNS), today.Library)
	}
	other, _ := s.climb(peeking)
	if now, then := rungs.advised(), other.advised(); now.step != then.step || now.pick.format != then.pick.format {
		return []string{fmt.Sprintf("%s, and the advice becomes: %s.", text, s.action(then))}
	}
	return []string{fmt.Sprintf("%s, which doesn't change the advice on %s.", text, s.Network)}
}

// withoutCompression tells a user who compresses today when not compressing would serve the goal better.
func (s situation) withoutCompression(aim goal, rungs ladder, options []option) []string {
	plain, found := s.todayWith(uncompressed, options)
	if s.Compression == uncompressed || !found || !s.beats(plain, rungs.today()) {
		return nil
	}
	write := units.Writer(aim.unit)
	return []string{fmt.Sprintf("If you can do without %s, dropping it cuts %s from %s to %s.",
		s.Compression, aim.subject, write(rungs.today().value), write(plain.value))}
}
