package target

import (
	"context"
	"net/http/httptrace"
	"sync"
	"time"
)

// Stopwatch times one request as a capture does. After a redirect it holds the last request's times.
type Stopwatch struct {
	mu              sync.Mutex
	dialled         map[string]time.Time
	sent            time.Time
	wait, roundTrip time.Duration
}

// Watch returns the context to send the request with.
func (s *Stopwatch) Watch(ctx context.Context) context.Context {
	s.dialled = map[string]time.Time{}
	locked := func(note func()) {
		s.mu.Lock()
		defer s.mu.Unlock()
		note()
	}
	// The first byte may come before the transport has said that it wrote the last.
	sending := func() { locked(func() { s.sent = time.Now() }) }
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		ConnectStart: func(_, address string) { locked(func() { s.dialled[address] = time.Now() }) },
		ConnectDone: func(_, address string, err error) {
			if err == nil {
				locked(func() { s.roundTrip = time.Since(s.dialled[address]) })
			}
		},
		GotConn:              func(httptrace.GotConnInfo) { sending() },
		WroteRequest:         func(httptrace.WroteRequestInfo) { sending() },
		GotFirstResponseByte: func() { locked(func() { s.wait = time.Since(s.sent) }) },
	})
}

// Milliseconds returns an api.Call's WaitMS and RoundTripMS.
func (s *Stopwatch) Milliseconds() (wait, roundTrip float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return 1000 * s.wait.Seconds(), 1000 * s.roundTrip.Seconds()
}
