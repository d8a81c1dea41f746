//go:build !linux

package loadgen

import "net"

// quickConn has no shortcuts here.
type quickConn struct{ net.Conn }

func newQuickConn(socket net.Conn) *quickConn { return &quickConn{socket} }

func (*quickConn) writeAndWait(request []byte) (rest []byte) { return request }
