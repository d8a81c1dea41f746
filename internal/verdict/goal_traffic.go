package verdict

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

const secondsPerMonth = 30 * 24 * 60 * 60

// atTraffic sets what the advised option saves at the user's request rate, and words it.
func (s situation) atTraffic(advice *results.Advice, advised option) (sentences []string) {
	var effects []string
	advised.serverLibrary = cmp.Or(advised.serverLibrary, s.libraryFor(advised.format))

	microseconds, known := s.saving(advised, s.loadOptions())
	source := ""
	if !known {
		microseconds, known = s.saving(advised, s.encodeOptions())
		source = " (estimated from codec times)"
	}
	if known {
		cores := microseconds * s.Traffic / 1e6
		advice.CoresSaved = &cores
		effects = append(effects, effect(cores, "cores")+source)
	}
	if bytes, known := s.saving(advised, s.sizeOptions()); known {
		gigabytes := bytes * s.Traffic * secondsPerMonth / 1e9
		advice.MonthlyGBSaved = &gigabytes
		if gigabytes != 0 {
			effects = append(effects, effect(gigabytes, "GB a month"))
		}
	}
	if len(effects) == 0 {
		return nil
	}
	if len(effects) == 2 && strings.HasPrefix(effects[0], "saves") {
		effects[1] = strings.TrimPrefix(effects[1], "saves ")
	}
	return []string{fmt.Sprintf("At %s requests/s the advice %s.", units.Number(s.Traffic), strings.Join(effects, " and "))}
}

// saving is how much lower the advised option is than today's, by another goal's options.
func (s situation) saving(advised option, options []option) (float64, bool) {
	today, hasToday := s.todayWith(s.Compression, options)
	same, hasSame := first(options, func(o option) bool {
		return o.format == advised.format && o.compression == advised.compression &&
			(o.serverLibrary == "" || o.serverLibrary == advised.serverLibrary)
	})
	return today.value - same.value, hasToday && hasSame
}

func effect(saved float64, unit string) string {
	verb := "saves"
	if saved < 0 {
		verb = "costs"
	}
	return fmt.Sprintf("%s %s %s", verb, units.Number(units.Round(math.Abs(saved), 2)), unit)
}
