package report_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"whichwire/internal/testkit/testenv"
)

// browser drives one tab of a real Chromium over the DevTools pipe. A driver library would take longer
// to compile than these tests take to run.
type browser struct {
	t       *testing.T
	send    *os.File
	receive *bufio.Reader
	session string
	lastID  int
	// complaints and requests are what the current page has logged and asked for.
	complaints, requests []string
	loaded, saved        bool
}

func startBrowser(t *testing.T) *browser {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: the DevTools pipe needs inherited descriptors")
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--hide-scrollbars", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--remote-debugging-pipe", "--user-data-dir=" + profileFolder(t),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	chromium := exec.Command(testenv.Tool(t, "chromium"), args...)
	theirIn, send, err := os.Pipe()
	check(t, err)
	receive, theirOut, err := os.Pipe()
	check(t, err)
	chromium.ExtraFiles = []*os.File{theirIn, theirOut}
	check(t, chromium.Start())
	theirIn.Close()
	theirOut.Close()
	check(t, receive.SetReadDeadline(time.Now().Add(3*time.Minute)))
	t.Cleanup(func() {
		send.Close()
		overdue := time.AfterFunc(10*time.Second, func() { _ = chromium.Process.Kill() })
		_ = chromium.Wait()
		overdue.Stop()
		receive.Close()
	})

	b := &browser{t: t, send: send, receive: bufio.NewReader(receive)}
	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", params{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", params{}, nil)
	}
	return b
}

// profileFolder differs from t.TempDir in forgiving a helper process that is still writing at the end.
func profileFolder(t *testing.T) string {
	folder, err := os.MkdirTemp("", "whichwire-chromium")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

type params = map[string]any

type message struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func (b *browser) call(method string, arguments params, result any) {
	b.t.Helper()
	b.lastID++
	request := params{"id": b.lastID, "method": method, "params": arguments}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	text, err := json.Marshal(request)
	check(b.t, err)
	_, err = b.send.Write(append(text, 0))
	check(b.t, err)
	reply := b.next()
	for reply.ID != b.lastID {
		reply = b.next()
	}
	if reply.Error != nil {
		b.t.Fatalf("%s: %s", method, reply.Error)
	}
	if result != nil {
		check(b.t, json.Unmarshal(reply.Result, result))
	}
}

func (b *browser) next() (m message) {
	text, err := b.receive.ReadBytes(0)
	check(b.t, err)
	check(b.t, json.Unmarshal(text[:len(text)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Browser.downloadProgress":
		b.saved = strings.Contains(string(m.Params), `"completed"`)
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		b.complaints = append(b.complaints, string(m.Params))
	case "Network.requestWillBeSent":
		var event struct{ Request struct{ URL string } }
		check(b.t, json.Unmarshal(m.Params, &event))
		if !strings.HasPrefix(event.Request.URL, "data:") {
			b.requests = append(b.requests, event.Request.URL)
		}
	}
	return m
}

type size struct{ width, height int }

var laptop, phone = size{1280, 720}, size{390, 844}

// open shows a file on a screen of that size, with the colour scheme "light" or "dark".
func (b *browser) open(path string, screen size, scheme string) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": screen.width, "height": screen.height, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.emulate("", scheme)
	b.complaints, b.requests, b.loaded = nil, nil, false
	b.call("Page.navigate", params{"url": "file://" + path}, nil)
	for !b.loaded {
		b.next()
	}
}

func (b *browser) emulate(media, scheme string) {
	b.call("Emulation.setEmulatedMedia", params{"media": media, "features": []params{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
}

// click presses the mouse on an element, as a person would.
func (b *browser) click(selector string) {
	at := evaluate[[2]float64](b, fmt.Sprintf(`(element => {
		element.scrollIntoView({ block: "center" });
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(%q))`, selector))
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": event, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}, nil)
	}
}

// copied returns what a click leaves on the clipboard.
func (b *browser) copied(selector string) string {
	b.call("Browser.grantPermissions", params{"permissions": []string{"clipboardReadWrite", "clipboardSanitizedWrite"}}, nil)
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil)
	evaluate[any](b, fmt.Sprintf(`window.changed = new Promise(done =>
		new MutationObserver(done).observe(document.querySelector(%q), { childList: true })); 0`, selector))
	b.click(selector)
	return evaluate[string](b, `changed.then(() => navigator.clipboard.readText())`)
}

// downloaded returns the content of the file that a click saves under that name.
func (b *browser) downloaded(selector, name string) string {
	folder := b.t.TempDir()
	b.call("Browser.setDownloadBehavior", params{"behavior": "allow", "downloadPath": folder, "eventsEnabled": true}, nil)
	b.saved = false
	b.click(selector)
	for !b.saved {
		b.next()
	}
	content, err := os.ReadFile(filepath.Join(folder, name))
	check(b.t, err)
	return string(content)
}

func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// capture returns the data of a screenshot or a PDF.
func (b *browser) capture(method string, arguments params) []byte {
	var reply struct{ Data []byte }
	b.call(method, arguments, &reply)
	return reply.Data
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
