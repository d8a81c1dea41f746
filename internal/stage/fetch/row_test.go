package fetch

import (
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/stage"
)

func TestServerTiming(t *testing.T) {
	for header, want := range map[string]float64{
		"encode;dur=1.5": 1.5, `db;dur=9, encode; desc="x"; dur=2, compress;dur=3`: 2,
		"": 0, "encode": 0, "encode;dur=-1": 0, "encode;dur=NaN": 0, "reencode;dur=1": 0,
	} {
		if got := serverTiming(header, "encode"); got != want {
			t.Errorf("%q: got %v, want %v", header, got, want)
		}
	}
	if s := newSample(reply{RequestNS: 5e6, ServerTiming: "encode;dur=900, compress;dur=900"}); s.work() != 5 || s.waiting() != 0 {
		t.Errorf("a server's claim outran the request: %+v", s)
	}
}

// The work comes from the undisturbed fetches, however slow it was while many links were in use.
func TestRowJoinsWaitingWithUndisturbedWork(t *testing.T) {
	quiet := sample{bytes: 1000, transfer: 0.1, encode: 1, compress: 2, decompress: 0.5, decode: 4}
	crowded := newSample(reply{RequestNS: 250e6, TLSNS: 130e6, DecodeNS: 80e6, ServerTiming: "encode;dur=50"}).withHandshake(60 * time.Millisecond)
	tr := &trial{route: &route{direct: []sample{quiet, quiet}, requests: make([]request, 1)}, network: link.Loopback, visits: []visit{{cold: crowded}, {cold: crowded}, {cold: crowded}}}
	s := Open(t.Context(), nil, stage.Options{}, Options{})
	defer s.Close()

	row := s.row(tr, false)
	want := results.Phases{ConnectMS: 60, TLSMS: 70, EncodeMS: 3, TransferMS: 70, DecompressMS: 0.5, DecodeMS: 4}
	if row.Phases != want || row.MedianMS != 207.5 || row.RequestMS != 203 || row.Estimated || len(row.SamplesMS) != 3 {
		t.Errorf("got %+v", row)
	}

	tr.standInMS, s.options.CPUSlowdown = 10, 4
	want.EncodeMS, want.DecompressMS, want.DecodeMS = 12, 2, 16
	if row := s.row(tr, false); row.Phases != want || !row.Estimated {
		t.Errorf("with another server and a slow client: got %+v", row)
	}
}

func TestASwampedLinkGivesWayToTheModel(t *testing.T) {
	network := link.Network{Link: results.Link{DownKbps: 9000, UpKbps: 1500, RTTMS: 60}}
	trialWith := func(waitMS float64, lag time.Duration) *trial {
		r := &route{direct: []sample{{bytes: 1000}}, requests: make([]request, 1)}
		return &trial{route: r, network: network, visits: []visit{{warm: sample{transfer: waitMS}, lag: link.Lag{Packets: 1, Total: lag}}}}
	}
	swamped := trialWith(150, 20*time.Millisecond)
	if !swamped.ranLate() || trialWith(150, 0).ranLate() || trialWith(64, 20*time.Millisecond).ranLate() {
		t.Error("only a long wait on a link that fell behind is the machine's doing")
	}
	s := Open(t.Context(), nil, stage.Options{}, Options{})
	defer s.Close()
	swamped.swamped = true
	if row := s.row(swamped, true); !row.Estimated || row.MedianMS < 60 || row.MedianMS > 64 {
		t.Errorf("got %+v", row)
	}
}

func TestAStarvedMachineDoesNotMultiplyTheWork(t *testing.T) {
	s := Open(t.Context(), nil, stage.Options{}, Options{})
	defer s.Close()
	for coreShare, decodeMS := range map[float64]float64{0.125: 5, 0.8: 40} {
		r := &route{direct: []sample{{bytes: 1000, decode: 40}}, requests: make([]request, 1)}
		network := link.Network{Link: results.Link{DownKbps: 9000, UpKbps: 1500, RTTMS: 60}}
		tr := &trial{route: r, network: network, visits: []visit{{warm: sample{transfer: 62}}}}
		allowForABusyMachine([]*route{r}, []*trial{tr}, coreShare)
		if row := s.row(tr, true); row.Phases.DecodeMS != decodeMS || row.Estimated != (decodeMS == 5) || math.Abs(row.MedianMS-decodeMS-62) > 2 {
			t.Errorf("with %g of a core: %+v", coreShare, row)
		}
	}
}

func TestSlowWorkIsNeverShownAsTransfer(t *testing.T) {
	r := &route{requests: make([]request, 1)}
	for _, ms := range []float64{10, 10, 10, 500, 500, 10} {
		r.direct = append(r.direct, sample{decode: ms})
	}
	s := Open(t.Context(), nil, stage.Options{}, Options{})
	defer s.Close()
	if row := s.row(&trial{route: r, network: link.Loopback, visits: make([]visit, 3)}, true); row.Phases != (results.Phases{DecodeMS: row.MedianMS}) {
		t.Errorf("got %+v", row)
	}
}

func TestPhasesShrinkToFitTheMedian(t *testing.T) {
	if p := split(3, sample{connect: 2}, sample{decode: 4}); math.Abs(p.ConnectMS-1)+math.Abs(p.DecodeMS-2)+p.TransferMS > 1e-9 {
		t.Errorf("got %+v", p)
	}
}

type instantClient struct{}

func (instantClient) get(request, time.Duration) (reply, error) {
	return reply{Status: 200, RequestNS: 1e6}, nil
}
func (instantClient) Close() {}

func TestSchedulerLeavesOutWhatCannotFinish(t *testing.T) {
	r := &route{requests: make([]request, 1), pool: &pool{clients: []client{instantClient{}}}}
	quick, slow := &trial{route: r, network: link.Loopback, alone: true}, &trial{route: r, network: link.Loopback, length: 2 * time.Hour}
	trials := []*trial{slow, quick}
	growPools(trials, 3, time.Hour, time.Hour)
	s := scheduler{end: time.Now().Add(time.Hour), pending: queue(trials, 3, time.Hour), progress: func(int, int) {}}
	if s.run(t.Context()); len(quick.visits) != 3 || len(slow.visits) != 0 {
		t.Errorf("%d quick and %d slow visits", len(quick.visits), len(slow.visits))
	}
}

// slowClient takes longer than the scheduler has left, as a fetch does that loses a packet.
type slowClient struct{ instantClient }

func (c slowClient) get(r request, timeout time.Duration) (reply, error) {
	time.Sleep(time.Second)
	return c.instantClient.get(r, timeout)
}

func TestSchedulerKeepsAVisitThatOutlastsTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		late := &trial{route: &route{requests: make([]request, 1), pool: &pool{clients: []client{slowClient{}}}}, network: link.Loopback}
		s := scheduler{end: time.Now().Add(time.Millisecond), pending: queue([]*trial{late}, 3, time.Millisecond), progress: func(int, int) {}}
		if s.run(t.Context()); len(late.visits) != 1 {
			t.Errorf("%d visits, want the one that had started", len(late.visits))
		}
	})
}

func TestValuesAreSpreadOverTheWholePayload(t *testing.T) {
	for _, n := range []int{1, 7, mostValues, 10_000} {
		places := spread(n)
		distinct := slices.Compact(slices.Sorted(slices.Values(places)))
		if len(distinct) != min(n, mostValues) || distinct[len(distinct)-1] >= n || slices.Max(places[:min(n, 6)]) < n*3/4 {
			t.Errorf("of %d values: %v", n, places)
		}
	}
}
