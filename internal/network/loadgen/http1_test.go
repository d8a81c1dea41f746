package loadgen

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"
)

const okHead = "HTTP/1.1 200 OK\r\n"

func TestRepliesAreFramedAsHTTPSays(t *testing.T) {
	large := strings.Repeat("x", 3*readBufferSize)
	for _, c := range []struct {
		wire, body, cause string
		last              bool
	}{
		{wire: okHead + "content-LENGTH:  2 \r\n\r\nhi", body: "hi"},
		{wire: okHead + "Transfer-Encoding: Chunked\r\n\r\n2;x=y\r\nhi\r\nC000\r\n" + large + "\r\n0\r\nA: b\r\n\r\n", body: "hi" + large},
		{wire: okHead + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n", body: "hi"},
		{wire: "HTTP/1.1 103 Early Hints\r\nContent-Length: 9\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n"},
		{wire: "HTTP/1.1 200\nContent-Length: 2\n\nhi", body: "hi"},
		{wire: okHead + "\r\nuntil the end", body: "until the end", last: true},
		{wire: okHead + "Connection: x, Close\r\nContent-Length: 0\r\n\r\n", last: true},
		{wire: "HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n", last: true},
		{wire: "HTTP/1.0 200 OK\r\nConnection: keep-alive\r\nContent-Length: 0\r\n\r\n"},
		{wire: okHead + "Content-Length: 3\r\n\r\nhi", cause: causeShort},
		{wire: okHead + "Transfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n", cause: causeShort},
		{wire: okHead + "Transfer-Encoding: chunked\r\n\r\n1\r\nhi\r\n0\r\n\r\n", cause: causeMalformed},
		{wire: okHead + "Content-Length: -1\r\n\r\n", cause: causeMalformed},
		{wire: okHead + "Content-Length: 99999999999999999999\r\n\r\n", cause: causeMalformed},
		{wire: okHead + "A: " + large + "\r\n\r\n", cause: causeMalformed},
		{wire: "220 mail is ready\r\n", cause: causeMalformed},
		{wire: okHead + "Content-Le", cause: causeClosed},
	} {
		for _, keep := range []*Reply{nil, {}} {
			for _, source := range []io.Reader{strings.NewReader(c.wire), iotest.OneByteReader(strings.NewReader(c.wire))} {
				if keep != nil {
					keep.Body = nil
				}
				r := replyReader{in: bufio.NewReaderSize(source, readBufferSize), keep: keep}
				err := r.read()
				switch {
				case c.cause != "":
					if err == nil || cause(err) != c.cause {
						t.Errorf("%.80q: got %v, want %s", c.wire, err, c.cause)
					}
				case err != nil || r.received != len(c.body) || r.last != c.last || (keep != nil && string(keep.Body) != c.body):
					t.Errorf("%.80q: %d bytes, last %v, error %v", c.wire, r.received, r.last, err)
				}
			}
		}
	}
}

// startOneShot serves one request on each connection and hangs up, without having said that it would.
func startOneShot(t *testing.T, afterSecondRequest bool) (Endpoint, *atomic.Int64) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	var seen atomic.Int64
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			in := bufio.NewReader(conn)
			if _, err := http.ReadRequest(in); err == nil {
				seen.Add(1)
				_, _ = io.WriteString(conn, okHead+"Content-Length: 0\r\n\r\n")
			}
			if afterSecondRequest {
				if _, err := http.ReadRequest(in); err == nil {
					seen.Add(1)
				}
			}
			conn.Close()
		}
	}()
	return Endpoint{Origin: "http://" + listener.Addr().String(), Transport: HTTP1}, &seen
}

func TestOnlyAGetIsSentAgainOnAClosedConnection(t *testing.T) {
	e, _ := startOneShot(t, true)
	if row := measure(t, e, Shape{Users: 1, Rounds: 4}, get("/")); row.Failed != 0 {
		t.Errorf("GET: %v", row.Failures)
	}
	e, seen := startOneShot(t, true)
	if row := measure(t, e, Shape{Users: 1, Rounds: 4}, Request{Method: http.MethodPost, Path: "/"}); row.Failures[causeClosed] != 2 || seen.Load() != 4 {
		t.Errorf("POST: the server saw %d, and failures are %v", seen.Load(), row.Failures)
	}
}

func TestAConnectionInUseCarriesLargeBodiesAndNoticesFaults(t *testing.T) {
	s := startSite(t, HTTP1, false, func(w http.ResponseWriter, r *http.Request) {
		n, _ := io.Copy(io.Discard, r.Body)
		switch r.URL.Path {
		case "/hang":
			hang(w, r)
		case "/drop":
			panic(http.ErrAbortHandler)
		}
		_, _ = w.Write(make([]byte, n))
	})
	// No socket takes this much in one write.
	large := Request{Method: http.MethodPost, Path: "/", Body: make([]byte, 16<<20), Expect: Expect{Length: 16 << 20}}
	if row := measure(t, s.Endpoint, Shape{Users: 1, Rounds: 4}, get("/"), get("/"), large); row.Failed != 0 || s.connections.Load() != 1 {
		t.Errorf("%v on %d connections", row.Failures, s.connections.Load())
	}
	for path, cause := range map[string]string{"/hang": causeTimeout, "/drop": causeClosed} {
		row := measure(t, s.Endpoint, Shape{Users: 1, Rounds: 4, Timeout: 500 * time.Millisecond}, get("/"), get("/"), Request{Method: http.MethodPost, Path: path})
		if row.Failed != 1 || row.Failures[cause] != 1 {
			t.Errorf("%s: %v", path, row.Failures)
		}
	}
}

func TestAConnectionClosedDuringAPauseIsReplaced(t *testing.T) {
	e, _ := startOneShot(t, false)
	if row := measure(t, e, Shape{Users: 1, Rounds: 2, Pause: 300 * time.Millisecond}, Request{Method: http.MethodPost, Path: "/"}); row.Failed != 0 {
		t.Errorf("%v", row.Failures)
	}
}
