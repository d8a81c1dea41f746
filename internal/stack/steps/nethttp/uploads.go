package api

import (
	"net/http"

	"github.com/klauspost/compress/gzhttp"
)

// WithCompressedUploads undoes gzip in request bodies, up to 32 MiB. It leaves replies alone.
func WithCompressedUploads(next http.Handler) http.Handler {
	wrap, err := gzhttp.NewWrapper(
		gzhttp.AllowCompressedRequests(true),
		gzhttp.ContentTypeFilter(func(string) bool { return false }),
	)
	if err != nil {
		panic(err)
	}
	inflating := wrap(http.MaxBytesHandler(next, 32<<20))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Content-Encoding") == "" {
			next.ServeHTTP(w, r)
			return
		}
		inflating.ServeHTTP(w, r)
	})
}
