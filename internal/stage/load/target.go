package load

import (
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
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// driveTarget measures the user's own server, in the formats that it proves to answer in.
func (s *tester) driveTarget(settings []Setting) error {
	s.startBudget()
	var trials []*trial
	for _, setting := range settings {
		if setting.Operation == contract.Save && !slices.Contains(s.Overrides.Operations, contract.Save) {
			s.skip("load: save to "+s.Target.String(), "saves go to your own server only when asked for by name", "add --operation save")
			continue
		}
		find := s.probeReads
		if setting.writes() || setting.Transport == loadgen.GRPC {
			find = s.probeCalls
		}
		answered, err := find(setting)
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

// targetFormats is empty where a URL is to be fetched as it is.
func (s *tester) targetFormats() []string {
	var names []string
	for _, choice := range s.Choices {
		names = append(names, choice.Format)
	}
	if names = orElse(names, s.Formats); len(names) == 0 && s.workload != nil {
		for _, f := range format.All {
			names = append(names, f.Name)
		}
	}
	return unique(names)
}

func (s *tester) targetTrial(setting Setting, format, compression string) trial {
	t := newTrial(setting, loadgen.Shape{}, format, target.Name, compression)
	t.Origin, t.Roots, t.RootCA = s.Target.Origin(), s.Target.Roots, s.Target.RootCA
	return *t
}

// probeReads returns a trial for each way in which the target answered for all the setting's payloads.
func (s *tester) probeReads(setting Setting) ([]trial, error) {
	question := target.Question{Workload: s.workload, Formats: s.targetFormats(), HTTP2: setting.Transport == loadgen.HTTP2}
	if s.workload != nil || len(s.Compressions) > 0 {
		question.Compressions = s.compressionsFor(setting)
	}
	var trials []trial
	for _, question.Payload = range setting.Payloads {
		offers, skipped, err := s.Target.Probe(s.ctx, question)
		if err != nil {
			return nil, err
		}
		s.add(results.Rows{Skipped: skipped})
		for _, offer := range offers {
			s.add(results.Rows{Warnings: offer.Warnings})
			i := slices.IndexFunc(trials, func(t trial) bool { return t.format == offer.Format && t.compression == offer.Compression })
			if i < 0 {
				i, trials = len(trials), append(trials, s.targetTrial(setting, offer.Format, offer.Compression))
			}
			step, err := offeredStep(question.Payload.Name, offer)
			if err != nil {
				return nil, err
			}
			trials[i].Steps = append(trials[i].Steps, step)
		}
	}
	return slices.DeleteFunc(trials, func(t trial) bool { return len(t.Steps) < len(setting.Payloads) }), nil
}

func offeredStep(name string, offer target.Offer) (loadgen.Step, error) {
	mediaType, _, _ := strings.Cut(offer.ContentType, ";")
	request := loadgen.Request{Method: http.MethodGet, Header: offer.Header, Expect: loadgen.Expect{MediaType: strings.TrimSpace(mediaType)}}
	// Servers leave small replies uncompressed, so only the reply that was probed is held to its coding.
	if len(offer.URLs) == 1 && offer.Compression != compress.None {
		request.Expect.Encoding = offer.Compression
	}
	step := loadgen.Step{Name: name}
	for _, address := range rotated(offer.URLs) {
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
func (s *tester) probeCalls(setting Setting) ([]trial, error) {
	if s.workload == nil {
		return nil, badinput.Errorf("--transport grpc: a call needs a schema and a method; name an INPUT")
	}
	var trials []trial
	alive := false
	for _, name := range s.targetFormats() {
		for _, compression := range s.compressionsFor(setting) {
			t := s.targetTrial(setting, name, compression)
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
	}
	return trials, nil
}

// tryCalls addresses the trial's requests to the target, and sends the first of each step.
func (s *tester) tryCalls(t *trial) (err error) {
	f, _ := format.Named(t.format)
	if t.Steps, err = t.setting.Steps(s.workload, f, t.compression); err != nil {
		return err
	}
	for i, step := range t.Steps {
		header, path := step.Requests[0].Header, step.Requests[0].Path
		maps.Copy(header, s.Target.Header)
		if t.Transport != loadgen.GRPC {
			if path, err = pathOf(s.Target.URL(path)); err != nil {
				return err
			}
		}
		for j := range step.Requests {
			step.Requests[j].Header, step.Requests[j].Path = header, path
		}
		reply, err := t.probe(s.ctx, step)
		if err != nil {
			return err
		}
		if !t.setting.writes() {
			if err := s.checkCallReply(t, f, t.setting.Payloads[i], reply.Body); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *tester) checkCallReply(t *trial, f format.Format, payload workload.Payload, body []byte) error {
	call, err := t.setting.grpcCall(s.workload, payload)
	if err != nil {
		return err
	}
	unknown, err := target.UnknownFields(f, call.Reply, body)
	if err != nil {
		return fmt.Errorf("the reply doesn't decode as %s of the input's type", f.Name)
	}
	if len(unknown) > 0 {
		s.warn("unknown-key", "Your server's reply has %s, which the input lacks.", unknown[0])
	}
	return nil
}
