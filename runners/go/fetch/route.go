package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"sync/atomic"
	"time"
)

// errBadURL takes the place of the parser's message, which could quote a password.
var errBadURL = errors.New("the URL is malformed")

// route is what a kept connection must share with the next request.
type route struct {
	RootCA    string `json:"root_ca"`
	ConnectTo string `json:"connect_to"`
}

func (r route) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{}
	if r.RootCA == "" {
		return config, nil
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM([]byte(r.RootCA)) {
		return nil, errors.New("root_ca holds no PEM certificate")
	}
	return config, nil
}

func (r route) dial(ctx context.Context, network, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, network, cmp.Or(r.ConnectTo, address))
}

// span times a phase of a connection, whose callbacks may come from other goroutines.
type span struct{ from, to atomic.Int64 }

var epoch = time.Now()

func (s *span) begin() { s.from.CompareAndSwap(0, int64(time.Since(epoch))) }
func (s *span) end()   { s.to.Store(int64(time.Since(epoch))) }

// take returns the phase's length, and forgets it.
func (s *span) take() time.Duration { return time.Duration(max(0, s.to.Swap(0)-s.from.Swap(0))) }
