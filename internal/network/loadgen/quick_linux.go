package loadgen

import (
	"io"
	"net"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// quickConn spares a small request two costs of a net.Conn. Its system calls can't block, so it doesn't announce
// them to the scheduler, which would wake a thread. And it needn't try to read a reply that can't have come yet.
type quickConn struct {
	net.Conn
	raw syscall.RawConn

	// The callbacks are bound once and work on these fields, so that a call allocates nothing.
	send, receive func(fd uintptr) (done bool)
	data          []byte
	n             int
	errno         syscall.Errno
}

func newQuickConn(socket net.Conn) *quickConn {
	c := &quickConn{Conn: socket}
	c.raw, _ = socket.(syscall.Conn).SyscallConn() // it fails only on a nil connection
	c.send = func(fd uintptr) bool {
		if len(c.data) == 0 {
			return true
		}
		c.call(unix.SYS_SENDTO, fd, unix.MSG_NOSIGNAL)
		c.data = c.data[c.n:]
		return len(c.data) > 0
	}
	c.receive = func(fd uintptr) bool {
		c.call(unix.SYS_RECVFROM, fd, 0)
		return c.errno != syscall.EAGAIN
	}
	return c
}

func (c *quickConn) call(trap, fd, flags uintptr) {
	n, _, errno := syscall.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(&c.data[0])), uintptr(len(c.data)), flags, 0, 0)
	if c.n, c.errno = int(n), errno; errno != 0 {
		c.n = 0
	}
}

// writeAndWait returns when more has arrived, or at once with what it couldn't write. The next Write or Read reports any error.
func (c *quickConn) writeAndWait(request []byte) (rest []byte) {
	c.data = request
	_ = c.raw.Read(c.send)
	return c.data
}

func (c *quickConn) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	c.data = p
	switch err := c.raw.Read(c.receive); {
	case err != nil:
		return 0, err
	case c.errno != 0:
		return 0, &net.OpError{Op: "read", Net: "tcp", Err: c.errno}
	case c.n == 0:
		return 0, io.EOF
	}
	return c.n, nil
}
