//go:build unix

package input

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/testkit/clitest"
)

// BenchmarkRecord passes eight videos of 50 MB through the recorder at once.
func BenchmarkRecord(b *testing.B) {
	const videos, megabytes, mostMB = 8, 50, 100
	for name, mediaType := range map[string]string{"video": "video/mp4", "untyped": "application/octet-stream"} {
		b.Run(name, func(b *testing.B) {
			megabyte := bytes.Repeat([]byte("frame"), 200_000)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", mediaType)
				for range megabytes {
					_, _ = w.Write(megabyte)
				}
			}))
			defer server.Close()
			cmd, started := clitest.Command(b, "record", "--target", server.URL, "--listen", ":0"), time.Now()
			stdout, err := cmd.StdoutPipe()
			if err == nil {
				err = cmd.Start()
			}
			var url string
			if err == nil {
				_, err = fmt.Fscanf(stdout, "Recording at %s", &url)
			}
			if err != nil {
				b.Fatal(err)
			}
			var viewers errgroup.Group
			for range videos {
				viewers.Go(func() error { return download(url, megabytes*len(megabyte)) })
			}
			if err := viewers.Wait(); err != nil {
				b.Error(err)
			}
			_ = cmd.Process.Signal(os.Interrupt)
			if err := cmd.Wait(); err != nil {
				b.Fatal(err)
			}
			if peak := report(b, "", cmd, started); peak > mostMB {
				b.Errorf("it took %.0f MB, and the target is %d", peak, mostMB)
			}
		})
	}
}

func download(url string, size int) error {
	reply, err := http.Get(url)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if got, err := io.Copy(io.Discard, reply.Body); err != nil || got != int64(size) {
		return fmt.Errorf("got %d of %d bytes: %v", got, size, err)
	}
	return nil
}
