//go:build unix

package main

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// recording is `whichwire record` in front of a server.
type recording struct {
	cmd               *exec.Cmd
	direct, url, file string
}

func startRecording(t *testing.T, handler http.Handler) *recording {
	t.Helper()
	return startRecordingTo(t, filepath.Join(t.TempDir(), "calls.har"), handler)
}

func startRecordingTo(t *testing.T, file string, handler http.Handler) *recording {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	r := &recording{direct: server.URL, file: file}
	r.cmd = clitest.Command(t, "record", "--target", server.URL, "--listen", ":0", "--out", r.file)
	stdout, err := r.cmd.StdoutPipe()
	if err == nil {
		err = r.cmd.Start()
	}
	if err == nil {
		_, err = fmt.Fscanf(stdout, "Recording at %s", &r.url)
	}
	if err != nil || !strings.HasPrefix(r.url, "http://127.0.0.1:") {
		t.Fatalf("recording at %q: %v", r.url, err)
	}
	return r
}

func (r *recording) stop(t *testing.T) {
	t.Helper()
	_ = r.cmd.Process.Signal(os.Interrupt)
	if err := r.cmd.Wait(); err != nil {
		t.Fatal(err)
	}
}

// send leaves a compressed reply as it is.
func send(t *testing.T, method, url string, body io.Reader, headers ...string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Accept-Encoding", "gzip")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = reply.Body.Close() })
	return reply
}

func bodyOf(t *testing.T, reply *http.Response) string {
	t.Helper()
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func TestRecordPassesCallsUnchangedAndKeepsNoCredential(t *testing.T) {
	t.Parallel()
	var compressed bytes.Buffer
	zip := gzip.NewWriter(&compressed)
	_, _ = io.WriteString(zip, `{"user":"ada","access_token":"MARK\"token","credentials":{"keys":["MARKnested"]},"plan":"gold"}`)
	_ = zip.Close()
	seen := make(chan string, 1)
	r := startRecording(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen <- fmt.Sprint(r.Method, r.Host, r.RequestURI, r.Header, string(body))
		w.Header()["Content-Type"] = nil
		for name, value := range map[string]string{"Set-Cookie": "session=MARKset", "Content-Encoding": "gzip", "Date": "today"} {
			w.Header().Set(name, value)
		}
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write(compressed.Bytes())
	}))
	for _, body := range []string{`{"name":"ada","password":"MARKpassword"}`, "name=ada&password=MARKform"} {
		post := func(origin string) (string, http.Header, string) {
			reply := send(t, http.MethodPost, origin+"/sessions;jsessionid=MARKpath?key=MARKquery&MARKbare7Qz9xKp2Lw8Vt4Rn6&odd=a;b", strings.NewReader(body),
				"Authorization", "Bearer MARKbearer", "Cookie", "session=MARKcookie", "X-Custom", "MARKcustom", "X-Forwarded-For", "MARKclient")
			return <-seen, reply.Header, reply.Status + bodyOf(t, reply)
		}
		wantRequest, wantHeader, wantReply := post(r.direct)
		if request, header, reply := post(r.url); request != wantRequest || !reflect.DeepEqual(header, wantHeader) || reply != wantReply {
			t.Errorf("recorded:\n%s\n%v\n%q\ndirect:\n%s\n%v\n%q", request, header, reply, wantRequest, wantHeader, wantReply)
		}
	}
	r.stop(t)
	if capture := readFile(t, r.file); strings.Contains(capture, "MARK") {
		t.Errorf("the capture holds a credential:\n%s", capture)
	}
	contains(t, clitest.Run(t, "encode", r.file, "--direction", "reply", "--format", "json").OK(t), `{"user":"ada","access_token":"`, `"plan":"gold"}`)
	if e := clitest.Results(t, "size", r.file).Endpoints; len(e) != 2 || e[0].Name != "POST /sessions" || e[0].Calls != 2 || e[0].Compression != "gzip" {
		t.Errorf("the endpoints are %+v", e)
	}
}

func TestRecordPassesStreamsAsTheyComeAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	echo := func(to io.Writer, flush func() error, from io.Reader) {
		_ = flush()
		for lines := bufio.NewScanner(from); lines.Scan(); _ = flush() {
			_, _ = fmt.Fprintln(to, lines.Text())
		}
	}
	r := startRecording(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch control := http.NewResponseController(w); r.URL.Path {
		case "/echo":
			_ = control.EnableFullDuplex()
			echo(w, control.Flush, r.Body)
		case "/socket":
			connection, buffered, _ := control.Hijack()
			defer connection.Close()
			_, _ = buffered.WriteString("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
			echo(buffered, buffered.Flush, buffered)
		default:
			_, _ = io.WriteString(w, `{"up":true}`)
		}
	}))
	converse := func(to io.WriteCloser, from io.Reader) {
		defer to.Close()
		for _, said := range []string{"one", "two"} {
			var heard string
			_, _ = fmt.Fprintln(to, said)
			if _, err := fmt.Fscanln(from, &heard); heard != said {
				t.Errorf("said %q, heard %q: %v", said, heard, err)
			}
		}
	}
	upload, uploading := io.Pipe()
	converse(uploading, send(t, http.MethodPost, r.url+"/echo", upload).Body)
	socket := send(t, http.MethodGet, r.url+"/socket", nil, "Connection", "Upgrade", "Upgrade", "websocket").Body
	converse(socket.(io.WriteCloser), socket)

	bodyOf(t, send(t, http.MethodGet, r.url+"/status", nil))
	for deadline := time.Now().Add(time.Minute); strings.Count(readFile(t, r.file), "startedDateTime") < 3 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait()
	if e := clitest.Results(t, "size", r.file).Endpoints; len(e) != 1 || e[0].Name != "GET /status" {
		t.Errorf("the endpoints are %+v", e)
	}
}

func TestRecordKeepsWhatWasSent(t *testing.T) {
	t.Parallel()
	text := `{"note": "` + strings.Repeat("caf\\u00e9 ", 100) + `"}`
	replies, codings := map[string]string{}, []string{"gzip", "x-gzip", "deflate", "Deflate"}
	for i, coding := range codings {
		var body bytes.Buffer
		bare, _ := flate.NewWriter(&body, 1)
		packer := []io.WriteCloser{gzip.NewWriter(&body), gzip.NewWriter(&body), zlib.NewWriter(&body), bare}[i]
		_, _ = io.WriteString(packer, text)
		_ = packer.Close()
		replies[coding] = fmt.Sprintf("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Encoding: %s\r\nKeep-Alive: timeout=5\r\n"+
			"ETag: W/\"7\"\r\nX-Powered-By: Express\r\nContent-Length: %d\r\n\r\n%s", coding, body.Len(), &body)
	}
	r := startRecording(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, replies[r.URL.Query().Get("coding")])
		_ = conn.Close()
	}))
	for i, coding := range codings {
		cookie := fmt.Sprintf("session=user%d; visit=%d", i/2, i)
		bodyOf(t, send(t, http.MethodGet, r.url+"/notes?size=20&coding="+coding, nil, "Cookie", cookie))
	}
	r.stop(t)

	var capture struct {
		Log struct {
			Entries []struct {
				Client   string `json:"_client"`
				Request  struct{ URL string }
				Response struct {
					HeadersSize, BodySize int
					Headers               []struct{ Name, Value string }
					Content               struct {
						Text        string
						Compression int
					}
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(readFile(t, r.file)), &capture); err != nil || len(capture.Log.Entries) != len(codings) {
		t.Fatalf("%v in %s", err, readFile(t, r.file))
	}
	clients := map[string]string{}
	for _, e := range capture.Log.Entries {
		coding := strings.TrimPrefix(e.Request.URL, r.direct+"/notes?size=20&coding=")
		_, body, _ := strings.Cut(replies[coding], "\r\n\r\n")
		got := e.Response
		if got.Content.Text != text || got.BodySize != len(body) || got.HeadersSize != len(replies[coding])-len(body) || got.Content.Compression != len(text)-len(body) {
			t.Errorf("%s was recorded as %+v", coding, got)
		}
		contains(t, fmt.Sprint(got.Headers), `{Etag W/"7"}`, "{X-Powered-By Express}")
		clients[coding] = e.Client
	}
	if clients["gzip"] != clients["x-gzip"] || clients["deflate"] != clients["Deflate"] || clients["gzip"] == clients["deflate"] {
		t.Errorf("two users got the labels %v", clients)
	}
}

func TestARecordingHasEveryKindOfJSON(t *testing.T) {
	t.Parallel()
	replies := map[string][2]string{
		"/guarded": {"text/plain", ")]}',\n" + `{"city":"Köln","password":"MARK"}`},
		"/latin":   {"application/json; charset=iso-8859-1", "{\"city\":\"K\xf6ln\",\"password\":\"MARK\"}"},
		"/events":  {"text/event-stream", `data: {"password":"MARK"}` + "\n\n"},
	}
	r := startRecording(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", replies[r.URL.Path][0])
		_, _ = io.WriteString(w, replies[r.URL.Path][1])
	}))
	for path := range replies {
		bodyOf(t, send(t, http.MethodGet, r.url+path, nil))
	}
	r.stop(t)
	for _, path := range []string{"/guarded", "/latin"} {
		reply := clitest.Run(t, "encode", r.file, "--endpoint", "GET "+path, "--format", "json").OK(t)
		if !strings.HasPrefix(reply, `{"city":"Köln","password":"`) || strings.Contains(reply+readFile(t, r.file), "MARK") {
			t.Errorf("%s was recorded as %s", path, reply)
		}
	}
	endpoints := clitest.Results(t, "size", r.file).Endpoints
	for _, e := range endpoints {
		if sent := replies[strings.Fields(e.Name)[1]][1]; e.WireBytes != len(sent) || len(endpoints) != len(replies) {
			t.Errorf("of %d endpoints, %s sent %d bytes: %+v", len(endpoints), e.Name, len(sent), e)
		}
	}
}

func TestRecordLosesNoEarlierCapture(t *testing.T) {
	t.Parallel()
	file := clitest.File(t, "calls.har", "the earlier capture")
	startRecordingTo(t, file, http.NotFoundHandler()).stop(t)
	if readFile(t, file) != "the earlier capture" {
		t.Error("a recording with no call replaced the file")
	}
	r := startRecordingTo(t, file, http.NotFoundHandler())
	clitest.Run(t, "record", "--target", r.direct, "--listen", ":0", "--out", file).BadInput(t, "another recorder")
	bodyOf(t, send(t, http.MethodGet, r.url+"/later", nil))
	r.stop(t)
	contains(t, readFile(t, file), "/later")
	files, _ := os.ReadDir(filepath.Dir(file))
	if info, err := os.Stat(file); err != nil || info.Mode() != 0o600 || readFile(t, file+".old1") != "the earlier capture" || len(files) != 2 {
		t.Errorf("the folder has %v, and the capture is %v, %v", files, info, err)
	}
}

func TestRecordPassesUploadsThatAreAnsweredEarly(t *testing.T) {
	t.Parallel()
	const uploads, size = 100, 20 << 20
	r := startRecording(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 413 Too Large\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nno\r\n0\r\n\r\n")
		_ = conn.Close()
	}))
	body := make([]byte, size)
	upload := func(sent int) error {
		conn, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
		if err != nil {
			return err
		}
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		_, _ = fmt.Fprintf(conn, "POST /videos HTTP/1.1\r\nHost: app\r\nContent-Length: %d\r\n\r\n", size)
		if _, err := conn.Write(body[:sent]); err != nil {
			return err
		}
		reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		if text, err := io.ReadAll(reply.Body); err != nil || string(text) != "no" {
			return fmt.Errorf("after %d bytes: %s, %q, %v", sent, reply.Status, text, err)
		}
		return nil
	}
	var apps errgroup.Group
	apps.SetLimit(20)
	for i := range uploads {
		// Most give up part of the way, as curl does. Some read nothing until all is sent, as Python does.
		apps.Go(func() error { return upload([]int{size, 100, 10 << 10, 100 << 10, 1 << 20}[i%5]) })
	}
	if err := apps.Wait(); err != nil {
		t.Error(err)
	}
	r.stop(t)
	if calls := strings.Count(readFile(t, r.file), `"status":413`); calls != uploads {
		t.Errorf("%d calls were recorded", calls)
	}
}

func TestRecordRefusesBadFlags(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.NotFoundHandler())
	taken := server.Listener.Addr().String()
	clitest.Run(t, "record").BadInput(t, "target")
	clitest.Run(t, "record", "--target", server.URL+"?key=1").BadInput(t, "plain URL")
	clitest.Run(t, "record", "--target", server.URL, "--listen", "8080").BadInput(t, "HOST:PORT")
	clitest.Run(t, "record", "--target", server.URL, "--listen", taken).BadInput(t, "choose another address")
	clitest.Run(t, "record", "--target", server.URL, "--listen", ":0", "--out", t.TempDir()).BadInput(t, "--out")
	server.Close()
	clitest.Run(t, "record", "--target", server.URL, "--listen", taken).BadInput(t, "the target's own address")
}

func TestRunOnARecordingRanksTheHeavyEndpointFirst(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	orders := func(count int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			var list []string
			for i := range count {
				list = append(list, fmt.Sprintf(`{"id":%d,"status":"shipped to the customer","cents":%d}`, i, 7919*i%10007))
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"orders":[%s]}`, strings.Join(list, ","))
		}
	}
	shop := http.NewServeMux()
	shop.Handle("GET /basket", orders(1))
	shop.Handle("GET /customers/{id}/orders", orders(1500))
	r := startRecording(t, shop)
	for i := range 12 {
		bodyOf(t, send(t, http.MethodGet, r.url+"/basket", nil))
		if i%4 == 0 {
			bodyOf(t, send(t, http.MethodGet, fmt.Sprintf("%s/customers/%d/orders", r.url, 100+i), nil))
		}
	}
	r.stop(t)
	got := clitest.Results(t, "run", r.file, "--quick", "--format", "json,protobuf", "--compression", "none,gzip")
	if e := got.Endpoints; len(e) != 2 || e[0].Name != "GET /customers/{id}/orders" || e[0].Calls != 3 || e[0].Share == nil || *e[0].Share < 0.9 || e[1].Calls != 12 {
		t.Errorf("the endpoints are %+v", e)
	}
}
