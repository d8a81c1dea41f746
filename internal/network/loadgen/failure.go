package loadgen

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
)

// The causes of failure, beside "status 503" and "grpc Unavailable" and their like.
const (
	causeTimeout   = "timeout"
	causeNeverSent = "timeout before sending"
	causeRefused   = "connection refused"
	causeNoFiles   = "too many open files"
	causeConnect   = "connect failed"
	causeTLS       = "tls"
	causeClosed    = "connection closed"
	causeShort     = "short body"
	causeMalformed = "malformed reply"
	causeType      = "wrong content type"
	causeEncoding  = "wrong content encoding"
	causeLength    = "wrong length"
	causeOther     = "transport error"
)

var (
	errMalformed = errors.New("the reply isn't HTTP/1.1")
	errShortBody = errors.New("the reply ended before its declared length")
)

// broken is the outcome of a call that got no whole reply.
func broken(err error, received int) outcome {
	return outcome{failure: cause(err), err: err, received: received}
}

func cause(err error) string {
	var timeout net.Error
	var operation *net.OpError
	isOperation := errors.As(err, &operation)
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.As(err, &timeout) && timeout.Timeout():
		return causeTimeout
	case errors.Is(err, errShortBody):
		return causeShort
	case errors.Is(err, errMalformed):
		return causeMalformed
	case errors.Is(err, syscall.ECONNREFUSED):
		return causeRefused
	case errors.Is(err, syscall.EMFILE):
		return causeNoFiles
	case errors.As(err, new(*tls.CertificateVerificationError)), errors.As(err, new(tls.RecordHeaderError)):
		return causeTLS
	case isOperation && operation.Op == "dial":
		return causeConnect
	case isOperation, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return causeClosed
	}
	return causeOther
}

// bodyError tells a body that was cut short from one that was too slow or badly framed.
func bodyError(err error) error {
	if cause(err) == causeClosed {
		return errShortBody
	}
	return err
}

// judge checks a whole HTTP reply.
func (e Expect) judge(status int, media, encoding []byte, length int) outcome {
	o := outcome{received: length}
	switch {
	case e.NotModified && status == http.StatusNotModified:
	case e.NotModified || status < 200 || status > 299:
		o.failure = "status " + strconv.Itoa(status)
	case e.MediaType != "" && !equalFold(media, e.MediaType):
		o.failure = causeType
	case e.Encoding != "" && !equalFold(encoding, e.Encoding):
		o.failure = causeEncoding
	case e.Length != 0 && length != e.Length:
		o.failure = causeLength
	}
	return o
}

func equalFold(b []byte, s string) bool {
	return len(b) == len(s) && (string(b) == s || bytes.EqualFold(b, []byte(s)))
}
