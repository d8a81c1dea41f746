package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/store"
)

const (
	// stopGrace is how long requests in flight get to finish.
	stopGrace      = 10 * time.Second
	maxHeaderBytes = 64 << 10
)

// GRPCServer is the part of grpc.Server that the service uses. Only a build with gRPC imports it.
type GRPCServer = interface {
	Serve(net.Listener) error
	GracefulStop()
	Stop()
}

// listeners is the service's sockets, the servers on them and the store behind them.
type listeners struct {
	httpListener, grpcListener net.Listener
	http                       *http.Server
	grpc                       GRPCServer
	store                      store.Store
	log                        *slog.Logger
}

func listen(config *contract.Config, log *slog.Logger) (*listeners, error) {
	timeout := config.Limits.ClientTimeout()
	l := &listeners{log: log, http: &http.Server{
		ReadTimeout: timeout, WriteTimeout: 3 * timeout, IdleTimeout: 4 * timeout, MaxHeaderBytes: maxHeaderBytes,
		Protocols: new(http.Protocols),
		ErrorLog:  slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}}
	l.http.Protocols.SetHTTP1(true)
	l.http.Protocols.SetHTTP2(true)
	l.http.Protocols.SetUnencryptedHTTP2(true)
	var err error
	if l.httpListener, err = net.Listen("tcp", config.Listen); err != nil {
		return nil, fmt.Errorf("--listen: %w; give a free HOST:PORT, or port 0 for any", err)
	}
	if config.GRPC != nil {
		if l.grpcListener, err = net.Listen("tcp", config.GRPC.Listen); err != nil {
			return nil, fmt.Errorf("--grpc-listen: %w; give a free HOST:PORT, or port 0 for any", err)
		}
	}
	return l, nil
}

// serve answers until ctx ends, and then lets the requests in flight finish before it closes the store.
func (l *listeners) serve(ctx context.Context) (err error) {
	failed := make(chan error, 2)
	go func() {
		if l.http.TLSConfig != nil {
			failed <- l.http.ServeTLS(l.httpListener, "", "")
		} else {
			failed <- l.http.Serve(l.httpListener)
		}
	}()
	if l.grpc != nil {
		go func() { failed <- l.grpc.Serve(l.grpcListener) }()
	}
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	grace, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	var stopping sync.WaitGroup
	if l.grpc != nil {
		context.AfterFunc(grace, l.grpc.Stop)
		stopping.Go(l.grpc.GracefulStop)
	}
	if l.http.Shutdown(grace) != nil {
		l.log.Warn("stopped with requests in flight", "waited", stopGrace.String())
		_ = l.http.Close()
	}
	stopping.Wait()
	return errors.Join(err, l.store.Close())
}
