package har

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
)

// ErrFull means that one more entry would take the capture past what whichwire reads.
var ErrFull = fmt.Errorf("the capture is at its limit of %d entries or %d MiB", api.MaxCalls, input.MaxBytes>>20)

const ending = "\n]}}\n"

// Entry is a call with what a HAR holds besides.
type Entry struct {
	api.Call
	Started time.Time
	// TotalMS runs from Started to the reply's last byte.
	TotalMS float64
	// RequestBytes and ReplyBytes are the bodies' lengths on the wire.
	RequestBytes, ReplyBytes int
}

// Writer writes a HAR 1.2 that is whole after every entry, so even a killed recording can be read. It is
// safe for concurrent use.
type Writer struct {
	mu      sync.Mutex
	file    *os.File
	opening string
	// end is where the next entry goes.
	end     int64
	entries int
}

// Create opens a file that only the user can read. One that exists is replaced at the first entry.
func Create(path, version string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, opening: fmt.Sprintf(`{"log": {"version": "1.2", "creator": {"name": "whichwire", "version": %q}, "entries": [`, version)}
	info, err := file.Stat()
	if err == nil && info.Size() == 0 {
		_, err = file.WriteAt([]byte(w.opening+ending), 0)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// Add appends an entry. Its only headers are those that describe its bodies.
func (w *Writer) Add(e Entry) error {
	text, err := json.Marshal(e.members(), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	before := ","
	if w.entries == 0 {
		before = w.opening
	}
	added := fmt.Appendf(nil, "%s\n%s%s", before, text, ending)
	size := w.end + int64(len(added))
	if w.entries == api.MaxCalls || size > input.MaxBytes {
		return ErrFull
	}
	if _, err := w.file.WriteAt(added, w.end); err != nil {
		// A full disk takes half an entry. The ending still fits where it was.
		if w.entries > 0 {
			_, _ = w.file.WriteAt([]byte(ending), w.end)
			_ = w.file.Truncate(w.end + int64(len(ending)))
		}
		return err
	}
	w.end, w.entries = size-int64(len(ending)), w.entries+1
	return w.file.Truncate(size)
}

// Close returns the number of entries.
func (w *Writer) Close() (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.entries, w.file.Close()
}

type object = map[string]any

func (e Entry) members() object {
	request := message(e.Request, e.RequestBytes)
	request["method"], request["url"], request["queryString"] = e.Method, e.URL, []object{}
	if len(e.Request.Content) > 0 {
		request["postData"] = object{"mimeType": e.Request.ContentType, "text": string(e.Request.Content)}
	}
	response := message(e.Reply, e.ReplyBytes)
	response["status"], response["statusText"], response["redirectURL"] = e.Status, http.StatusText(e.Status), ""
	response["content"] = object{"size": len(e.Reply.Content), "mimeType": e.Reply.ContentType, "text": string(e.Reply.Content)}
	timings := object{"send": 0, "wait": e.WaitMS, "receive": max(e.TotalMS-e.WaitMS-e.RoundTripMS, 0)}
	if e.RoundTripMS > 0 {
		timings["connect"] = e.RoundTripMS
	}
	return object{
		"startedDateTime": e.Started.Format("2006-01-02T15:04:05.000Z07:00"), "time": e.TotalMS,
		"request": request, "response": response, "cache": object{}, "timings": timings,
	}
}

// message has the members that a request and a response share.
func message(body api.Body, wireBytes int) object {
	var headers []header
	for _, h := range []header{{"Content-Type", body.ContentType}, {"Content-Encoding", body.ContentEncoding}} {
		if h.Value != "" {
			headers = append(headers, h)
		}
	}
	return object{"httpVersion": "HTTP/1.1", "cookies": []object{}, "headers": headers, "headersSize": -1, "bodySize": wireBytes}
}
