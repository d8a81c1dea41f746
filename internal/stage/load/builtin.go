package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
)

// offering is what one start of the built-in service tells us about it.
type offering struct {
	server.Info
	peakBytes int64
	program   *runner.Program
}

// driveService measures the built-in service.
func (s *tester) driveService(settings []Setting) error {
	s.grpc = slices.ContainsFunc(settings, func(setting Setting) bool { return setting.Transport == loadgen.GRPC })
	offer, err := s.survey()
	if s.skipUnavailable("load with the "+s.Server+" server", err) {
		return nil
	} else if err != nil {
		return err
	}
	libraries, err := s.chooseLibraries(offer)
	if err != nil {
		return err
	}
	var groups [][]*trial
	total := 0
	for _, setting := range settings {
		if !s.offered(offer.Info, setting) {
			continue
		}
		able := s.ableToCarry(libraries, setting)
		for _, shape := range s.shapesOf(setting) {
			if group := s.trials(offer.Info, setting, shape, able); len(group) > 0 {
				groups, total = append(groups, group), total+len(group)
			}
		}
	}
	s.plan(total)
	for _, group := range groups {
		if s.canTakeTurns(group, offer.peakBytes) {
			err = s.takeTurns(group)
		} else {
			err = s.oneByOne(group)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *tester) survey() (offering, error) {
	options := s.serverOptions()
	options.Progress = s.Progress
	program, err := server.Build(s.ctx, s.workload, options)
	if err != nil {
		return offering{}, err
	}
	s.startBudget()
	process, err := server.Start(s.ctx, s.workload, s.serverOptions())
	if err != nil {
		return offering{}, err
	}
	usage, err := process.Usage()
	return offering{process.Info, usage.PeakBytes, program}, errors.Join(err, process.Stop())
}

func (s *tester) serverOptions() server.Options {
	options := server.Options{Language: s.Server, Store: s.Store, Router: s.Router, Listen: s.Listen, Adapters: s.Adapters}
	if s.grpc {
		options.GRPCListen = ":0"
	}
	return options
}

// skipUnavailable adds a skipped row, and returns true, if err says that something isn't on offer.
func (s *tester) skipUnavailable(what string, err error) bool {
	unavailable, is := errors.AsType[*runner.Unavailable](err)
	if is {
		s.skip(what, unavailable.Reason, unavailable.Remedy)
	}
	return is
}

func (s *tester) skipLacking(what, lacking string) {
	s.skip(what, fmt.Sprintf("the %s server doesn't offer %s", s.Server, lacking), "use --server go")
}

// chooseLibraries returns the choices, else the libraries named, else each format's default.
func (s *tester) chooseLibraries(info offering) ([]runner.Library, error) {
	var known, wanted []string
	for _, library := range info.Libraries {
		known = append(known, library.Name)
	}
	switch {
	case len(s.Choices) > 0:
		for _, choice := range s.Choices {
			wanted = append(wanted, choice.ServerLibrary)
		}
	case slices.Contains(s.Libraries, AllLibraries):
		wanted = known
		s.add(results.Rows{Failed: info.program.Failed})
	case len(s.Libraries) > 0:
		exists := func(name string) bool {
			_, failed := info.program.FailureOf(s.Server, name)
			return failed || slices.Contains(known, name)
		}
		if !slices.ContainsFunc(s.Libraries, exists) {
			return nil, badinput.Errorf("--library %s: the %s server has no such library; choose from %s",
				strings.Join(s.Libraries, ","), s.Server, strings.Join(known, ", "))
		}
		wanted = s.Libraries
	default:
		for _, f := range format.All {
			if name, served := info.Chosen[f.Name]; served {
				wanted = append(wanted, name)
			} else if s.Formats.Allows(f.Name) {
				s.skipLacking("load in "+f.Name, f.Name)
			}
		}
	}
	var libraries []runner.Library
	for _, name := range unique(wanted) {
		if failure, failed := info.program.FailureOf(s.Server, name); failed {
			s.add(results.Rows{Failed: []results.Failed{failure}})
		} else if i := slices.Index(known, name); i < 0 {
			s.skip("load with "+name, "the "+s.Server+" server has no such library", "choose from "+strings.Join(known, ", "))
		} else if library := info.Libraries[i]; len(s.Choices) > 0 || s.Formats.Allows(library.Format) {
			libraries = append(libraries, library)
		}
	}
	if len(libraries)+len(s.rows.Skipped)+len(s.rows.Failed) == 0 {
		return nil, badinput.Errorf("--format and --library: no library is in both; leave one of them out")
	}
	return libraries, nil
}

func (s *tester) offered(info server.Info, setting Setting) bool {
	if !slices.Contains(info.Transports, setting.Transport) {
		s.skipLacking("load over "+setting.Transport, setting.Transport)
		return false
	}
	for operation := range strings.SplitSeq(setting.Operation, "+") {
		if !slices.Contains(info.Operations, operation) {
			s.skipLacking("load of "+operation, operation)
			return false
		}
	}
	return true
}

// ableToCarry leaves out the libraries whose declared limits the setting's data passes.
func (s *tester) ableToCarry(libraries []runner.Library, setting Setting) []runner.Library {
	libraries = slices.Clone(libraries)
	for _, payload := range setting.Payloads {
		features := schema.Features(s.workload.Schema, payload.Message, payload.Values)
		libraries = slices.DeleteFunc(libraries, func(library runner.Library) bool {
			reason := library.Refusal(features)
			if reason != "" {
				s.skip("load of "+payload.Name+" with "+library.Name, reason, "choose another "+library.Format+" library with --library")
			}
			return reason != ""
		})
	}
	return libraries
}

// trials lists the cases of one setting and shape: each library with each compression, then the floors.
func (s *tester) trials(info server.Info, setting Setting, shape loadgen.Shape, libraries []runner.Library) []*trial {
	var trials, floors []*trial
	for _, compression := range s.compressionsFor(setting) {
		if compression != compress.None && !slices.Contains(info.Compressions, compression) {
			s.skipLacking("load with "+compression, compression)
			continue
		}
		for _, library := range libraries {
			trials = append(trials, newTrial(setting, shape, library.Format, library.Name, compression))
		}
	}
	if s.NoFloor || s.CapacityP99 > 0 || s.Engine != nil {
		return trials
	}
	shape.MaxP99, shape.MaxFailedPercent = 0, nil
	for _, t := range trials {
		if !slices.ContainsFunc(floors, func(floor *trial) bool { return floor.format == t.format }) {
			floors = append(floors, newTrial(setting, shape, t.format, results.FloorLibrary, compress.None))
		}
	}
	return append(trials, floors...)
}

// oneByOne gives each trial a new service and the machine to itself.
func (s *tester) oneByOne(trials []*trial) error {
	for _, t := range trials {
		service, err := s.serve([]*trial{t})
		if service != nil {
			if t.service != nil {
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
