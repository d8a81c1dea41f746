package api

import (
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

// WithCompression compresses replies for the clients that ask.
func WithCompression(next http.Handler) http.Handler {
	secretPaths := []string{"/session"}
	wrap, err := gzhttp.NewWrapper(
		gzhttp.MinSize(1024),
		gzhttp.CompressionLevel(5),
		gzhttp.EnableZstd(false),
		gzhttp.ContentTypeFilter(func(contentType string) bool {
			return gzhttp.DefaultContentTypeFilter(contentType) && !strings.HasPrefix(contentType, "text/html")
		}),
	)
	if err != nil {
		panic(err)
	}
	compressed := wrap(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		skip := r.Header.Get("Accept") == "text/event-stream"
		for _, path := range secretPaths {
			skip = skip || strings.HasPrefix(r.URL.Path, path)
		}
		if skip {
			next.ServeHTTP(w, r)
			return
		}
		compressed.ServeHTTP(w, r)
	})
}
