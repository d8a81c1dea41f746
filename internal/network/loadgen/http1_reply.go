package loadgen

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"
	"sync"
)

// scratch holds the buffers that bodies are read into and dropped. They are large so that a large
// reply takes few system calls, and shared so that idle connections hold none.
var scratch = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// replyReader parses HTTP/1.1 replies, one after another, without allocating.
type replyReader struct {
	in   *bufio.Reader
	keep *Reply

	// started is true once any of the reply has arrived, and last where no reply can follow it.
	started, last       bool
	status              int
	mediaType, encoding []byte
	chunked             bool
	declared            int // the Content-Length, or -1
	received            int
}

func (r *replyReader) reset(keep *Reply) {
	r.keep, r.started, r.last, r.received = keep, false, false, 0
}

func (r *replyReader) read() error {
	for r.status = 0; r.status < http.StatusOK; {
		if err := r.readHead(); err != nil {
			return err
		}
	}
	if err := r.readBody(); err != nil {
		return bodyError(err)
	}
	// Bytes beyond the reply would be taken for the next one's start.
	r.last = r.last || r.in.Buffered() > 0
	return nil
}

func (r *replyReader) readHead() error {
	line, err := r.readLine()
	if err != nil {
		return err
	}
	const codeStart, codeEnd = len("HTTP/1.1 "), len("HTTP/1.1 200")
	if len(line) < codeEnd || !bytes.HasPrefix(line, []byte("HTTP/1.")) {
		return errMalformed
	}
	if r.status, err = number(line[codeStart:codeEnd], 10); err != nil {
		return err
	}
	r.last = bytes.HasPrefix(line, []byte("HTTP/1.0"))
	r.mediaType, r.encoding, r.chunked, r.declared = r.mediaType[:0], r.encoding[:0], false, -1
	if r.keep != nil {
		r.keep.HeaderBytes = len(line) + len("\r\n\r\n")
	}
	for {
		if line, err = r.readLine(); err != nil || len(line) == 0 {
			return err
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		if r.keep != nil && !equalFold(name, "Server-Timing") {
			r.keep.HeaderBytes += len(line) + len("\r\n")
		}
		if err := r.noteHeader(name, bytes.TrimSpace(value)); err != nil {
			return err
		}
	}
}

func (r *replyReader) noteHeader(name, value []byte) (err error) {
	switch {
	case equalFold(name, "Content-Length"):
		r.declared, err = number(value, 10)
	case equalFold(name, "Content-Type"):
		r.mediaType = append(r.mediaType[:0], mediaType(value)...)
	case equalFold(name, "Content-Encoding"):
		r.encoding = append(r.encoding[:0], value...)
	case equalFold(name, "Transfer-Encoding"):
		r.chunked = hasToken(value, "chunked")
	case r.keep != nil && equalFold(name, "ETag"):
		r.keep.ETag = string(value)
	case equalFold(name, "Connection"):
		r.last = hasToken(value, "close") || (r.last && !hasToken(value, "keep-alive"))
	}
	return err
}

func (r *replyReader) readBody() error {
	switch {
	case r.status == http.StatusNoContent || r.status == http.StatusNotModified:
		return nil
	case r.chunked:
		return r.readChunks()
	case r.declared >= 0:
		return r.consume(r.declared)
	}
	r.last = true
	if err := r.consume(math.MaxInt); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (r *replyReader) readChunks() error {
	for {
		line, err := r.readLine()
		if err != nil {
			return err
		}
		digits, _, _ := bytes.Cut(line, []byte(";"))
		size, err := number(bytes.TrimSpace(digits), 16)
		if err != nil {
			return err
		}
		if size == 0 {
			return r.skipTrailers()
		}
		if err := r.consume(size); err != nil {
			return err
		}
		if line, err = r.readLine(); err != nil {
			return err
		} else if len(line) > 0 {
			return errMalformed
		}
	}
}

func (r *replyReader) skipTrailers() error {
	for {
		if line, err := r.readLine(); err != nil || len(line) == 0 {
			return err
		}
	}
}

// consume reads exactly n bytes of the body.
func (r *replyReader) consume(n int) error {
	if r.keep == nil && n <= readBufferSize {
		dropped, err := r.in.Discard(n)
		r.received += dropped
		return err
	}
	received, err := drain(r.in, n, r.keep)
	r.received += received
	return err
}

// maxKeptBody stops a Probe of an endless reply from taking all memory.
const maxKeptBody = 1 << 30

// drain reads n bytes, or until an error, and adds them to keep unless that is nil.
func drain(in io.Reader, n int, keep *Reply) (received int, err error) {
	buffer := scratch.Get().(*[256 << 10]byte)
	defer scratch.Put(buffer)
	for received < n && err == nil {
		var got int
		got, err = in.Read(buffer[:min(n-received, len(buffer))])
		received += got
		if keep != nil {
			if len(keep.Body)+got > maxKeptBody {
				return received, errors.New("the reply is larger than 1 GiB")
			}
			keep.Body = append(keep.Body, buffer[:got]...)
		}
	}
	if received == n {
		return received, nil
	}
	return received, err
}

// readLine's result lasts until the next read.
func (r *replyReader) readLine() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	r.started = r.started || len(line) > 0
	if err != nil {
		if errors.Is(err, bufio.ErrBufferFull) {
			err = errMalformed
		}
		return nil, err
	}
	return bytes.TrimSuffix(line[:len(line)-1], []byte("\r")), nil
}

func number(digits []byte, base int) (int, error) {
	n, err := strconv.ParseUint(string(digits), base, strconv.IntSize-1)
	if err != nil {
		return 0, errMalformed
	}
	return int(n), nil
}

func hasToken(list []byte, token string) bool {
	for item := range bytes.SplitSeq(list, []byte(",")) {
		if equalFold(bytes.TrimSpace(item), token) {
			return true
		}
	}
	return false
}
