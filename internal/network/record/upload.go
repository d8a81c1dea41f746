package record

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"
)

// A server may answer an upload before it has read it all, as with a 401 or a 413. Some apps then stop
// sending and wait for the reply's end. Others read nothing until they have sent their last byte.

// stall is how long an answered upload may be silent before the app is taken to have given it up.
const stall = 500 * time.Millisecond

// finishUpload takes what the app still sends.
func finishUpload(control *http.ResponseController, upload io.Reader) {
	_ = control.Flush()
	for err := error(nil); err == nil; {
		_ = control.SetReadDeadline(time.Now().Add(stall))
		_, err = io.CopyN(io.Discard, upload, 16<<10)
	}
}

func dialPatiently(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	return patientConn{conn}, err
}

// patientConn is slow to report a failed write. A server that answers and hangs up makes the upload fail,
// and net/http would give that error in place of the answer that is waiting to be read.
type patientConn struct{ net.Conn }

func (c patientConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	if err != nil {
		time.Sleep(stall)
	}
	return n, err
}
