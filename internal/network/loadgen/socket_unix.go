//go:build unix

package loadgen

import (
	"errors"
	"net"
	"syscall"
)

// closedByPeer reports, without waiting, whether an idle connection has ended or holds unasked-for bytes.
func closedByPeer(socket net.Conn) bool {
	raw, err := socket.(syscall.Conn).SyscallConn()
	if err != nil {
		return true
	}
	var peekErr error
	err = raw.Control(func(fd uintptr) {
		_, _, peekErr = syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
	})
	return err != nil || !errors.Is(peekErr, syscall.EAGAIN)
}
