package load

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"whichwire/internal/lang"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/stage/exchange"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
)

// service is a running built-in service, and the meter on its CPU.
type service struct {
	*server.Process
	// payer is charged for the CPU that the service uses after reading.
	payer   *slice
	reading server.Usage
	err     error
}

// slice is one part of a trial.
type slice struct {
	cpu      time.Duration
	answered int
	// settled is false where the service ended before its CPU time could be read.
	settled bool
}

// charge settles with the present payer, and makes next the payer. A slice thus also pays for the
// garbage collection that runs on after its last request.
func (v *service) charge(next *slice) {
	usage, err := v.Usage()
	if err != nil {
		v.err = err
		return
	}
	if v.payer != nil {
		v.payer.cpu += usage.CPU - v.reading.CPU
		v.payer.settled = true
	}
	v.payer, v.reading = next, usage
}

// serve starts one service for trials that share a library, and sets the service of those whose
// replies verify. It returns nil where the service was skipped or failed.
func (s *tester) serve(trials []*trial) (*service, error) {
	setups := lists.Map(trials, func(t *trial) results.Setup { return t.variant.Setup })
	first, options := trials[0], exchange.Configure(s.Service, setups)
	options.Objects, options.Stream = first.variant.Objects, true
	process, err := server.Start(s.ctx, s.workload, options)
	switch {
	case s.ctx.Err() != nil && err != nil, badinput.Is(err):
		return nil, err
	case s.skipUnavailable("load with "+first.variant.ServerLibrary, err):
		return nil, nil
	case err != nil:
		s.fail(first, err)
		return nil, nil
	}
	v := &service{Process: process}
	for _, t := range trials {
		t.Endpoint = exchange.Endpoint(process, t.Transport)
		if t.Steps, t.err = t.setting.Steps(s.workload, t.variant.Setup); t.err == nil {
			t.err = s.verify(t)
		}
		if t.err == nil {
			t.service = v
		}
	}
	return v, nil
}

// settle waits for a service's JIT, if it has one.
func (s *tester) settle(v *service, trials []*trial) error {
	language, err := lang.Find(s.Service.Language, nil)
	if err != nil {
		return err
	}
	var cases []loadgen.Case
	for _, t := range trials {
		if t.service != nil {
			cases = append(cases, loadgen.Case{Endpoint: t.Endpoint, Steps: t.Steps, Shape: loadgen.Shape{Users: 2}})
		}
	}
	settled, err := exchange.Warm(s.ctx, v.Process, cases, language.Server.WarmUp)
	if !settled && err == nil {
		s.warn(results.ServerUnsettled, "The %s server with %s was still speeding up when its load began, so its CPU may be too high.", language.Name, trials[0].variant.ServerLibrary)
	}
	return err
}

// stop ends a service. If it had crashed, its trials fail with what it printed.
func (s *tester) stop(v *service, trials ...*trial) {
	if err := cmp.Or(v.Stop(), v.err); err != nil && s.ctx.Err() == nil {
		for _, t := range trials {
			t.err = err
		}
	}
}

// storedRecords reads the store's own count from the service's metrics.
func (s *tester) storedRecords(v *service) (int, error) {
	reply, err := loadgen.Probe(s.ctx, loadgen.Endpoint{Origin: v.URL, Transport: loadgen.HTTP1},
		loadgen.Request{Method: http.MethodGet, Path: "/metrics"}, loadgen.DefaultTimeout)
	if err != nil {
		return 0, err
	}
	for lines := bufio.NewScanner(bytes.NewReader(reply.Body)); lines.Scan(); {
		if fields := strings.Fields(lines.Text()); len(fields) > 1 && strings.HasPrefix(fields[0], "whichwire_store_records") {
			if count, err := strconv.ParseFloat(fields[len(fields)-1], 64); err == nil && count >= 0 {
				return int(count), nil
			}
		}
	}
	return 0, errors.New("the service's metrics have no count of its records")
}
