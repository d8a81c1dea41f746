package steptest

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

// Before is what an app answered before any step.
type Before struct {
	// HAR is the path of the capture.
	HAR     string
	replies map[string]Reply
}

// Capture records the app's plain reads.
func Capture(t testing.TB, url string) Before {
	t.Helper()
	type object = map[string]any
	before := Before{HAR: filepath.Join(t.TempDir(), "before.har"), replies: map[string]Reply{}}
	var entries []object
	for _, path := range []string{"/users", "/users/1", "/users/0"} {
		reply := Get(t, url+path)
		before.replies[path] = reply
		entries = append(entries, object{
			"request": object{"method": http.MethodGet, "url": url + path},
			"response": object{
				"status":  reply.StatusCode,
				"content": object{"mimeType": reply.Header.Get("Content-Type"), "text": string(reply.Content)},
			},
		})
	}
	text, err := json.Marshal(object{"log": object{"version": "1.2", "entries": entries}})
	if err == nil {
		err = os.WriteFile(before.HAR, text, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return before
}
