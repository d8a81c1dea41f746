package link

import (
	"context"
	"io"
	"net"
	"sync"
	"time"

	"whichwire/internal/sys/clock"
)

// A connection is the sockets and copying loops that serve one client. An error in any ends them all.
type connection struct {
	ctx     context.Context
	abort   context.CancelFunc
	running sync.WaitGroup
}

func newConnection(ctx context.Context) *connection {
	ctx, abort := context.WithCancel(ctx)
	return &connection{ctx: ctx, abort: abort}
}

func (c *connection) own(socket io.Closer) {
	context.AfterFunc(c.ctx, func() { _ = socket.Close() })
}

func (c *connection) run(task func() error) {
	c.running.Go(func() {
		if task() != nil {
			c.abort()
		}
	})
}

// close waits for both directions to finish.
func (c *connection) close() {
	c.running.Wait()
	c.abort()
}

// A socket is one end of an emulated connection. It tells its port of each call that sends.
type socket struct {
	net.Conn
	port *port
}

func (s socket) Write(data []byte) (int, error) {
	s.port.prompt(time.Now())
	return s.Conn.Write(data)
}

func (s socket) CloseWrite() error {
	s.port.prompt(time.Now())
	return closeWrite(s.Conn)
}

// join copies both ways between an emulated socket and a real one. Where the real one stops reading,
// outlive keeps the connection up so that its last words, such as an early error reply, still arrive.
func (c *connection) join(emulated socket, real net.Conn, outlive bool) {
	c.own(emulated)
	chunks := make(chan []byte, 64)
	c.run(func() error {
		readChunks(c.ctx, real, chunks)
		return nil
	})
	c.run(func() error {
		hold := min(sendTime(packetBytes, emulated.port.wire.kbps), 2*time.Millisecond)
		if err := writeSegments(c.ctx, emulated, chunks, hold); err != nil {
			return err
		}
		return emulated.CloseWrite()
	})
	c.run(func() error {
		_, err := io.Copy(real, emulated)
		if err != nil && outlive {
			_, err = io.Copy(io.Discard, emulated)
		}
		_ = closeWrite(real)
		return err
	})
}

func closeWrite(conn net.Conn) error {
	return conn.(interface{ CloseWrite() error }).CloseWrite()
}

// readChunks treats a reset as the end of the stream, so that the bytes before it still arrive.
func readChunks(ctx context.Context, from io.Reader, chunks chan<- []byte) {
	defer close(chunks)
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if n > 0 {
			select {
			case chunks <- append([]byte(nil), buffer[:n]...):
			case <-ctx.Done():
				return
			}
		}
		if err != nil {
			return
		}
	}
}

// writeSegments sends a burst in full segments, however it was cut up on its way here: a short segment
// takes a whole place in TCP's window, and chance would then decide whether a reply needs another round
// trip. A burst's odd end waits for more during hold, while the segment before it is still on the wire.
func writeSegments(ctx context.Context, to io.Writer, chunks <-chan []byte, hold time.Duration) error {
	for pending := range chunks {
		for len(pending) > 0 {
			for len(chunks) > 0 && len(pending) < 256<<10 {
				pending = append(pending, <-chunks...)
			}
			count := len(pending)
			if count > SegmentBytes {
				count -= count % SegmentBytes
			}
			if _, err := to.Write(pending[:count]); err != nil {
				return err
			}
			if pending = pending[count:]; len(pending) > 0 && len(chunks) == 0 {
				if err := clock.Wait(ctx, time.Now().Add(hold)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
