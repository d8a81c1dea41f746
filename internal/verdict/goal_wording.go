package verdict

import (
	"fmt"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// goal is what a ladder's values measure.
type goal struct {
	name, unit string
	// subject completes "gzip cuts … from 410 ms to 190 ms".
	subject string
}

// advise words a ladder's outcome.
func (s situation) advise(aim goal, rungs ladder, options []option) results.Advice {
	advised := rungs.advised()
	advice := results.Advice{
		Goal: aim.name, Advice: advised.step, Unit: aim.unit,
		Format: advised.pick.format, Library: advised.pick.library(), Compression: advised.pick.compression,
		Conditions: s.withoutCompression(aim, rungs, options),
		Caveats:    s.caveats(rungs),
	}
	for _, r := range rungs {
		advice.Steps = append(advice.Steps, results.Option{
			Advice: r.step, Format: r.pick.format, Library: r.pick.library(), Compression: r.pick.compression, Value: r.pick.value,
		})
	}

	sentences := []string{s.headline(advised), s.evidence(aim, rungs)}
	for _, declined := range rungs.declined() {
		// A lesser step that gains little isn't worth a sentence, but users came to ask about migrating.
		if declined.step == results.Migrate || declined.pick.gainOver(declined.rival) >= tie {
			sentences = append(sentences, s.whyNot(declined, advised.pick))
		}
	}
	if rungs[len(rungs)-1].step != results.Migrate {
		sentences = append(sentences, "No other format was measured.")
	}
	if missing := holes(s.rows); advised.step == results.Migrate && len(missing) > 0 {
		sentences = append(sentences, cantJudge(missing))
	}
	if s.Traffic > 0 && advised.step != results.Stay {
		sentences = append(sentences, s.atTraffic(&advice, advised.pick)...)
	}
	advice.Text = strings.Join(sentences, " ")
	return advice
}

// noticeable is the least gain that rounds to one percent.
const noticeable = 0.005

func (s situation) headline(advised rung) string {
	switch advised.step {
	case results.Compress:
		if s.Compression != uncompressed {
			return "Change the compression."
		}
		return "Compress first."
	case results.SwitchLibrary:
		if s.format == "json" {
			return "Switch JSON library."
		}
		return "Switch library."
	case results.Migrate:
		return "Migrate to " + advised.pick.format + "."
	}
	return "Stay as you are."
}

func (s situation) evidence(aim goal, rungs ladder) string {
	write, today, advised := units.Writer(aim.unit), rungs.today(), rungs.advised()
	if advised.step == results.Stay {
		return fmt.Sprintf("Today %s is %s.", aim.subject, write(today.value))
	}
	text := fmt.Sprintf("%s cuts %s from %s to %s.", s.name(advised.pick), aim.subject, write(today.value), write(advised.pick.value))
	if advised.step != results.Compress {
		text = "Using " + text
	}
	if s.step(advised.rival) != results.Stay {
		text += fmt.Sprintf(" With less effort, %s gets to %s.", s.name(advised.rival), write(advised.rival.value))
	}
	return text
}

func (s situation) whyNot(declined rung, advised option) string {
	gain := declined.pick.gainOver(declined.rival)
	if gain < noticeable {
		if s.name(declined.rival) == s.name(advised) {
			return "No other format does better."
		}
		return fmt.Sprintf("No other format does better than %s.", s.rivalName(declined.rival))
	}
	saving := units.Percent(gain)
	if s.name(declined.rival) != s.name(advised) {
		saving += " over " + s.rivalName(declined.rival)
	} else if s.step(advised) != results.Stay {
		saving += " more"
	}
	reason := "within noise"
	if declined.pick.clearlyBelow(declined.rival) {
		reason = "under the " + units.Percent(s.Margin) + " margin"
	}
	return fmt.Sprintf("%s %s would save %s, which is %s.", doing[declined.step], s.name(declined.pick), saving, reason)
}

// rivalName is name for an option that stands beside another with the same compression.
func (s situation) rivalName(o option) string {
	if s.step(o) == results.Compress {
		return o.compression + " alone"
	}
	return s.name(o)
}

var doing = map[string]string{results.Compress: "Compressing with", results.SwitchLibrary: "Switching to", results.Migrate: "Migrating to"}

// name calls an option by what sets it apart from today.
func (s situation) name(o option) string {
	var name string
	switch s.step(o) {
	case results.Stay:
		return "today's set-up"
	case results.Compress:
		return o.compression
	case results.SwitchLibrary:
		name = s.libraries(o)
	default:
		name = o.format
		if libraries := s.libraries(o); libraries != "" && libraries != o.format {
			name += " (" + libraries + ")"
		}
	}
	if o.compression != uncompressed {
		name += " with " + o.compression
	}
	return name
}

func (s situation) libraries(o option) string {
	if o.serverLibrary == "" || o.clientLibrary == "" || o.serverLibrary == o.clientLibrary {
		return o.library()
	}
	switch {
	case o.serverLibrary == s.ServerLibrary:
		return o.clientLibrary + " in the client"
	case o.clientLibrary == s.ClientLibrary:
		return o.serverLibrary + " in the server"
	}
	return o.serverLibrary + " in the server and " + o.clientLibrary + " in the client"
}

// action completes "the advice becomes: …".
func (s situation) action(advised rung) string {
	switch advised.step {
	case results.Compress:
		return "compress with " + advised.pick.compression
	case results.SwitchLibrary:
		return "switch to " + s.name(advised.pick)
	case results.Migrate:
		return "migrate to " + s.name(advised.pick)
	}
	return "stay as you are"
}
