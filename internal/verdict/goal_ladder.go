package verdict

import (
	"slices"

	"whichwire/internal/results"
)

// rung is one level of effort, weighed against everything cheaper.
type rung struct {
	step string
	// pick stands for the step, and rival is the best option of all the cheaper steps.
	pick, rival option
	// wins is true when pick beats rival by more than the noise and by the margin.
	wins bool
}

// ladder has a rung for today, then one for each costlier step that has options.
type ladder []rung

// climb weighs the options. It fails where today's set-up isn't among them.
func (s situation) climb(options []option) (ladder, bool) {
	byStep := map[string][]option{}
	for _, o := range options {
		if s.eligible(o) {
			byStep[s.step(o)] = append(byStep[s.step(o)], o)
		}
	}
	if len(byStep[results.Stay]) == 0 {
		return nil, false
	}
	rival := byStep[results.Stay][0]
	rungs := ladder{{step: results.Stay, pick: rival, rival: rival, wins: true}}
	for _, step := range []string{results.Compress, results.SwitchLibrary, results.Migrate} {
		all := byStep[step]
		if len(all) == 0 {
			continue
		}
		winners := slices.DeleteFunc(slices.Clone(all), func(o option) bool { return !s.beats(o, rival) })
		next := rung{step: step, pick: lowest(all), rival: rival, wins: len(winners) > 0}
		if next.wins {
			next.pick = s.preferred(winners)
		}
		rungs = append(rungs, next)
		rival = lowest([]option{rival, lowest(all)})
	}
	return rungs, true
}

func (s situation) beats(challenger, rival option) bool {
	return challenger.gainOver(rival) >= s.Margin-rounding && challenger.clearlyBelow(rival)
}

func (l ladder) today() option { return l[0].pick }

// advised is the costliest rung that wins.
func (l ladder) advised() rung { return l[l.advisedAt()] }

// declined is the rungs above the advised one.
func (l ladder) declined() []rung { return l[l.advisedAt()+1:] }

func (l ladder) advisedAt() int {
	at := len(l) - 1
	for !l[at].wins {
		at--
	}
	return at
}
