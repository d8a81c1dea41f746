package steps

import (
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding/gzip"
)

// step: grpc
func serveGRPC(listener net.Listener, register func(*grpc.Server)) error {
	server := grpc.NewServer(grpc.MaxRecvMsgSize(8 << 20))
	register(server)
	return server.Serve(listener)
}

// end of step

// step: grpc gzip
func useGzip() error { return gzip.SetLevel(theLevel) }

// end of step
