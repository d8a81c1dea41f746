package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage/exchange"
	"whichwire/internal/sys/badinput"
	"whichwire/runners/go/server/contract"
)

// driveTarget measures the user's own server, in the formats that it proves to answer in.
func (s *tester) driveTarget(tests []Test) error {
	var trials []*trial
	for _, test := range tests {
		setting := test.Setting
		find := s.probeReads
		if setting.writes() || strings.Contains(setting.Operation, contract.Accept) || setting.Transport == loadgen.GRPC {
			find = s.probeCalls
		}
		answered, err := find(test)
		if err != nil {
			return err
		}
		for _, shape := range s.shapesOf(setting) {
			for _, t := range answered {
				t.Shape = shape
				trials = append(trials, &t)
			}
		}
	}
	s.plan(len(trials))
	for _, t := range trials {
		err := s.runAlone(t)
		s.report(t)
		if err != nil {
			return err
		}
		s.advance(1)
	}
	return nil
}

func (s *tester) targetTrial(setting Setting, variant Variant) trial {
	t := newTrial(setting, loadgen.Shape{}, variant)
	t.Origin, t.Roots, t.RootCA = s.Target.Origin(), s.Target.Roots, s.Target.RootCA
	return *t
}

// probeReads returns a trial for each way in which the target answered for all the setting's payloads.
func (s *tester) probeReads(test Test) ([]trial, error) {
	setting := test.Setting
	question := target.Question{Workload: s.workload, HTTP2: setting.Transport == loadgen.HTTP2}
	for _, variant := range test.Variants {
		question.Add(variant.Setup)
	}
	var trials []trial
	needed := len(setting.Payloads)
	for at, payload := range setting.Payloads {
		question.Payload = payload
		offers, skipped, err := s.Target.Probe(s.ctx, question)
		if err != nil {
			return nil, err
		}
		if s.add(results.Rows{Skipped: skipped}); len(offers) == 0 && len(setting.Weights) > 0 {
			needed-- // an API's mix goes on without an endpoint that fails
		}
		for _, offer := range offers {
			s.add(results.Rows{Warnings: offer.Warnings})
			variant := test.Variants[0]
			variant.Format, variant.Compression = offer.Format, offer.Compression
			i := slices.IndexFunc(trials, func(t trial) bool { return t.variant == variant })
			if i < 0 {
				i, trials = len(trials), append(trials, s.targetTrial(setting, variant))
			}
			step, err := offeredStep(question.Payload.Name, offer)
			if err != nil {
				return nil, err
			}
			step.Weight = setting.weight(at)
			trials[i].Steps = append(trials[i].Steps, step)
		}
	}
	return slices.DeleteFunc(trials, func(t trial) bool { return len(t.Steps) < needed }), nil
}

func offeredStep(name string, offer target.Offer) (loadgen.Step, error) {
	mediaType, _, _ := strings.Cut(offer.ContentType, ";")
	request := loadgen.Request{Method: http.MethodGet, Header: offer.Header, Expect: loadgen.Expect{MediaType: strings.TrimSpace(mediaType)}}
	// Servers leave small replies uncompressed, so only the reply that was probed is held to its coding.
	if len(offer.URLs) == 1 && offer.Compression != compress.None {
		request.Expect.Encoding = offer.Compression
	}
	step := loadgen.Step{Name: name}
	for _, address := range offer.URLs[:min(len(offer.URLs), exchange.MaxRotation)] {
		var err error
		if request.Path, err = pathOf(address); err != nil {
			return step, err
		}
		step.Requests = append(step.Requests, request)
	}
	return step, nil
}

func pathOf(address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return "", target.Cause(err)
	}
	return parsed.RequestURI(), nil
}

// probeCalls is probeReads for what a GET can't try: writes, and gRPC.
func (s *tester) probeCalls(test Test) ([]trial, error) {
	if s.workload == nil {
		return nil, badinput.Errorf("--transport grpc: a call needs a schema and a method; name an INPUT")
	}
	var trials []trial
	alive := false
	for _, variant := range test.Variants {
		t := s.targetTrial(test.Setting, variant)
		err := s.tryCalls(&t)
		if s.ctx.Err() != nil {
			return nil, s.ctx.Err()
		}
		if _, silent := errors.AsType[*loadgen.Unanswered](err); silent && !alive {
			return nil, fmt.Errorf("--target %w", s.Target.Unanswered(err))
		}
		if alive = true; err != nil {
			s.skip(t.String(), "the first request failed: "+s.Target.Redact(err.Error()), "see the server's log, or leave the format out with --format")
			continue
		}
		trials = append(trials, t)
	}
	return trials, nil
}

// tryCalls addresses the trial's requests to the target, and sends the first of each step.
func (s *tester) tryCalls(t *trial) (err error) {
	if t.Steps, err = t.setting.Steps(s.workload, t.variant.Setup); err != nil {
		return err
	}
	for i, step := range t.Steps {
		for j := range step.Requests {
			request := &step.Requests[j]
			maps.Copy(request.Header, s.Target.Header)
			if t.Transport != loadgen.GRPC {
				request.Method = cmp.Or(t.setting.Payloads[i].Method, request.Method)
				if request.Path, err = pathOf(s.Target.URL(request.Path)); err != nil {
					return err
				}
			}
		}
		reply, err := loadgen.Probe(s.ctx, t.Endpoint, step.Requests[0], max(t.Timeout, loadgen.DefaultTimeout))
		if err != nil {
			return err
		}
		if e := t.setting.exchange(s.workload, i, t.variant.Setup); e.Reads() {
			if err := s.checkCallReply(e, reply); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *tester) checkCallReply(e exchange.Exchange, reply loadgen.Reply) error {
	f, _ := format.Named(e.Setup.Format)
	body, err := exchange.Decompress(reply)
	if err != nil {
		return err
	}
	unknown, err := target.UnknownFields(f, e.Message(), body)
	if err != nil {
		return fmt.Errorf("the reply doesn't decode as %s of the input's type", f.Name)
	}
	if len(unknown) > 0 {
		s.warn("unknown-key", "Your server's reply has %s, which the input lacks.", unknown[0])
	}
	return nil
}
