package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
)

// trial is one case on its way to becoming a row.
type trial struct {
	loadgen.Case
	setting Setting
	variant Variant

	// service is nil for a target.
	service *service
	// figures is nil until the trial has run, and err says why it has no row.
	figures *results.Load
	err     error
}

func newTrial(setting Setting, shape loadgen.Shape, variant Variant) *trial {
	t := &trial{setting: setting, variant: variant}
	t.Shape, t.Transport = shape, variant.Transport
	return t
}

func (t *trial) isFloor() bool { return t.variant.ServerLibrary == results.FloorLibrary }

func (t *trial) String() string {
	what := fmt.Sprintf("load: %s %s as %s (%s)", t.setting.Operation, t.setting.PayloadName(), t.variant.Format, t.variant.ServerLibrary)
	if t.variant.Compression != compress.None {
		what += fmt.Sprint(" with ", t.variant.Coding)
	}
	if what += " over " + t.Transport; len(t.setting.Shapes) > 1 {
		what += fmt.Sprintf(", %d users", t.Users)
	}
	return what
}

// report turns a trial into its row, or into a failure.
func (s *tester) report(t *trial) {
	row := t.figures
	switch {
	case t.err != nil:
		s.fail(t, t.err)
		return
	case row == nil:
		return
	case row.Requests == 0:
		s.fail(t, fmt.Errorf("no request finished in %.3g s", row.DurationS))
		return
	case row.Failed == row.Requests && row.MaxMS == 0:
		s.fail(t, fmt.Errorf("none of %d requests was answered: %s", row.Requests, causes(row.Failures)))
		return
	}
	row.Payload, row.Scenario, row.Operation = t.setting.PayloadName(), t.setting.Scenario, t.setting.Operation
	v := t.variant
	row.Format, row.Library, row.Transport, row.Objects = v.Format, v.ServerLibrary, v.Transport, v.Objects
	row.Compression, row.Level, row.Compressor = v.Compression, v.Level, v.Compressor
	row.Handling = v.Handling
	row.Engine, row.Server = BuiltinEngine, s.Service.Language
	if s.Engine != nil {
		row.Engine = s.Engine.Name()
	}
	if s.Target != nil {
		row.Server = target.Name
	}
	if row.ServerCPUSamplesUS == nil {
		row.ServerCPUSamplesUS = []float64{}
	}
	if row.Failed > 0 {
		s.warn("requests-failed", "%s: %d of %d requests failed (%s).", t, row.Failed, row.Requests, causes(row.Failures))
	}
	if acknowledged := row.Requests - row.Failed; row.Stored != nil && *row.Stored != acknowledged {
		s.warn("store-count", "%s: the store gained %d records, but %d saves were acknowledged.", t, *row.Stored, acknowledged)
	}
	s.add(results.Rows{Loads: []results.Load{*row}})
}

func causes(failures map[string]int) string {
	var parts []string
	for _, cause := range slices.Sorted(maps.Keys(failures)) {
		parts = append(parts, fmt.Sprintf("%s: %d", cause, failures[cause]))
	}
	return strings.Join(parts, ", ")
}

// addServerCost fills in what the slices cost, per answered request. They are regrouped into no more
// than the given number of samples, and one in which nothing was answered joins the next.
func addServerCost(row *results.Load, parts []*slice, samples int, peakBytes int64) {
	parts = slices.DeleteFunc(parts, func(part *slice) bool { return !part.settled })
	var whole, group slice
	perSample := (len(parts) + samples - 1) / samples
	for i, part := range parts {
		whole.cpu, whole.answered = whole.cpu+part.cpu, whole.answered+part.answered
		group.cpu, group.answered = group.cpu+part.cpu, group.answered+part.answered
		if ((i+1)%perSample == 0 || i == len(parts)-1) && group.answered > 0 {
			row.ServerCPUSamplesUS = append(row.ServerCPUSamplesUS, group.microsecondsEach())
			group = slice{}
		}
	}
	if whole.answered > 0 {
		row.ServerCPUUS = whole.microsecondsEach()
	}
	row.ServerPeakBytes = peakBytes
	row.GeneratorLimited = row.GeneratorLimited || crowdedOut(*row)
}

func (p slice) microsecondsEach() float64 {
	return float64(p.cpu) / float64(time.Microsecond) / float64(cmp.Or(p.answered, 1))
}
