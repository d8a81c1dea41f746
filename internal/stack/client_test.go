package stack_test

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"whichwire/internal/format/compress"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/steptest"
	"whichwire/internal/testkit/testenv"
)

func clientTitled(title string) *stack.Client {
	return stack.Clients[slices.IndexFunc(stack.Clients, func(c *stack.Client) bool { return c.Title == title })]
}

// Each pair of headers is what that client sends by default, over TLS. Apple's are as Apple's platforms are
// known to send them; the rest were recorded.
func TestClientsAreRecognisedAndAskAsDeclared(t *testing.T) {
	const chrome = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.0.0 Safari/537.36"
	const safari = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
	for _, sent := range []struct{ title, agent, codings string }{
		{"Chromium", chrome, "gzip, deflate, br, zstd"},
		{"Firefox", "Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0", "gzip, deflate, br, zstd"},
		{"Safari", safari, "gzip, deflate, br"},
		{"URLSession", "Shop/1 CFNetwork/1568.100.1 Darwin/24.0.0", "gzip, deflate, br"},
		{"Go's http.Client", "Go-http-client/1.1", "gzip"},
		{"curl", "curl/7.88.1", ""},
		{"java.net.http", "Java-http-client/17.0.15", ""},
		{"OkHttp", "okhttp/5.5.1", "gzip"},
		{"Node's fetch", "node", "br, gzip, deflate"},
		{"axios", "axios/1.23.0", "gzip, compress, deflate, br"},
		{"urllib", "Python-urllib/3.11", "identity"},
		{"requests", "python-requests/2.34.2", "gzip, deflate"},
		{"httpx", "python-httpx/0.29.0", "gzip, deflate"},
	} {
		client := clientTitled(sent.title)
		if got := stack.RecogniseClient(sent.agent); got != client {
			t.Errorf("%s is taken for %+v", sent.agent, got)
		}
		for _, coding := range []string{"gzip", "br", "zstd"} {
			if slices.Contains(client.Asks, coding) != strings.Contains(sent.codings, coding) {
				t.Errorf("%s asks for %q, not %v", sent.title, sent.codings, client.Asks)
			}
		}
	}
	for _, agent := range []string{"", "python-urllib3/2.8.1"} {
		if got := stack.RecogniseClient(agent); got != nil {
			t.Errorf("%q is taken for %s", agent, got.Title)
		}
	}
}

func TestALanguagesFirstClientIsTheOneThatIsMeasured(t *testing.T) {
	plainer := map[string]string{"net/http": "Go's http.Client", "fetch": "the browser"}
	for _, language := range lang.All {
		if got := stack.FindClient(language.Name).Title; got != cmp.Or(plainer[language.Client.Library], language.Client.Library) {
			t.Errorf("--client %s measures %s, and is taken for %s", language.Name, language.Client.Library, got)
		}
	}
}

func TestClientsAskForGzipAndUndoItAsPrinted(t *testing.T) {
	t.Parallel()
	const quickJVM = "-XX:TieredStopAtLevel=1"
	for title, commands := range map[string][][]string{
		"node:http":     {{"node", "call.cjs"}},
		"http.client":   {{"python3", "call.py", "http.client"}},
		"urllib":        {{"python3", "call.py", "urllib"}},
		"java.net.http": {{"javac", "-J" + quickJVM, "-Xlint:all", "-Werror", "Call.java"}, {"java", quickJVM, "Call"}},
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			testenv.Tool(t, commands[0][0])
			var asked atomic.Int32
			app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body := []byte(r.URL.Path)
				if r.Header.Get("Accept-Encoding") == "gzip" {
					asked.Add(1)
				}
				if gzip, _ := compress.Named("gzip"); r.URL.Path != "/plain" {
					w.Header().Set("Content-Encoding", "gzip")
					body, _ = gzip.Compress(nil, body)
				}
				w.WriteHeader(map[string]int{"/gzip": 200, "/plain": 200, "/error": 404, "/empty": 204}[r.URL.Path])
				_, _ = w.Write(body)
			}))
			defer app.Close()

			dir := steptest.Copy(t, "testdata/clients")
			steptest.Paste(t, dir, clientTitled(title).Steps(stack.Change{Kind: results.Compress})...)
			last := len(commands) - 1
			commands[last] = append(commands[last], app.URL+"/gzip", app.URL+"/plain", app.URL+"/error", app.URL+"/empty")
			var printed string
			for _, command := range commands {
				var err error
				if printed, err = child.Output(t.Context(), dir, nil, command...); err != nil {
					t.Fatal(err)
				}
			}
			if printed != "/gzip\n/plain\n/error\n\n" || asked.Load() != 4 {
				t.Errorf("asked for gzip %d times in 4, and read %q", asked.Load(), printed)
			}
		})
	}
}
