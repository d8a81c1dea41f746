package load

import (
	"errors"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/runner"
)

// driveService measures the built-in service.
func (s *tester) driveService(tests []Test) error {
	var groups [][]*trial
	total := 0
	for _, test := range tests {
		for _, shape := range s.shapesOf(test.Setting) {
			var group []*trial
			for _, variant := range test.Variants {
				t := newTrial(test.Setting, shape, variant)
				if variant.ServerLibrary == results.FloorLibrary {
					t.MaxP99, t.MaxFailedPercent = 0, nil
				}
				group = append(group, t)
			}
			groups, total = append(groups, group), total+len(group)
		}
	}
	if s.Together {
		groups = [][]*trial{slices.Concat(groups...)}
	}
	s.plan(total)
	for _, group := range groups {
		drive := s.oneByOne
		if len(group) > 0 && s.canTakeTurns(group) {
			drive = s.takeTurns
		}
		if err := drive(group); err != nil {
			return err
		}
	}
	return nil
}

// skipUnavailable adds a skipped row, and returns true, if err says that something isn't on offer.
func (s *tester) skipUnavailable(what string, err error) bool {
	unavailable, is := errors.AsType[*runner.Unavailable](err)
	if is {
		s.skip(what, unavailable.Reason, unavailable.Remedy)
	}
	return is
}

// oneByOne gives each trial a new service and the machine to itself.
func (s *tester) oneByOne(trials []*trial) error {
	for _, t := range trials {
		service, err := s.serve([]*trial{t})
		if service != nil {
			if err = s.settle(service, []*trial{t}); err == nil && t.service != nil {
				err = s.runAlone(t)
			}
			s.stop(service, t)
		}
		if err != nil {
			return err
		}
		s.report(t)
		s.advance(1)
	}
	return s.ctx.Err()
}
