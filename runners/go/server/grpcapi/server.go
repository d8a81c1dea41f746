// Package grpcapi is the service's gRPC side. A call's content subtype picks its format.
package grpcapi

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/tap"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/server"
	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/metrics"
)

// Transport is gRPC's name in the metrics.
const Transport = "grpc"

// New returns a server with the workload's methods, health checks and reflection. secure may be nil.
func New(b *backend.Backend, m *metrics.Metrics, secure *tls.Config) (server.GRPCServer, error) {
	gzip := slices.IndexFunc(b.Compressors, func(c compress.Compressor) bool { return c.Name == "gzip" })
	if err := useGzip(b.Compressors[gzip]); err != nil {
		return nil, err
	}
	methods := payloadMethods(b, m)
	for name, fullName := range b.Config.GRPC.Methods {
		methods[fullName] = newMethod(b, m, name, func(f *backend.Format) answerer { return newOperation(b, name, f).answer })
	}
	services := map[string]*grpc.ServiceDesc{}
	for fullName, method := range methods {
		owner, name, _ := strings.Cut(strings.TrimPrefix(fullName, "/"), "/")
		if services[owner] == nil {
			services[owner] = &grpc.ServiceDesc{ServiceName: owner}
		}
		services[owner].Methods = append(services[owner].Methods, grpc.MethodDesc{MethodName: name, Handler: method.handle})
	}

	timeout := b.Config.Limits.ClientTimeout()
	options := []grpc.ServerOption{
		grpc.ForceServerCodecV2(newPassThrough()),
		grpc.MaxRecvMsgSize(b.Config.Limits.BodyBytes),
		grpc.ConnectionTimeout(timeout),
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionIdle: 4 * timeout, Time: 2 * timeout, Timeout: 4 * timeout}),
		// A deadline is the only way to end a call whose request never comes.
		grpc.InTapHandle(func(ctx context.Context, call *tap.Info) (context.Context, error) {
			if methods[call.FullMethodName] == nil {
				return ctx, nil
			}
			ctx, cancel := context.WithTimeout(ctx, 2*timeout)
			_ = cancel // gRPC cancels the parent when the call ends.
			return ctx, nil
		}),
	}
	if secure != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(secure)))
	}
	server := grpc.NewServer(options...)
	checks := storeHealth{health.NewServer(), b}
	for name, desc := range services {
		server.RegisterService(desc, nil)
		checks.SetServingStatus(name, healthpb.HealthCheckResponse_SERVING)
	}
	healthpb.RegisterHealthServer(server, checks)
	if err := registerReflection(server, b.Config.GRPC.Descriptors); err != nil {
		return nil, fmt.Errorf("describing the gRPC service: %w", err)
	}
	return server, nil
}

// storeHealth stops serving while the store is down, as /healthz does.
type storeHealth struct {
	*health.Server
	backend *backend.Backend
}

func (h storeHealth) Check(ctx context.Context, request *healthpb.HealthCheckRequest) (*healthpb.HealthCheckResponse, error) {
	reply, err := h.Server.Check(ctx, request)
	if err == nil && h.backend.Ping(ctx) != nil {
		reply.Status = healthpb.HealthCheckResponse_NOT_SERVING
	}
	return reply, err
}
