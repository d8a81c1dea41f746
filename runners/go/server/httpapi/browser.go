package httpapi

import (
	"net/http"
	"regexp"

	"whichwire/runners/go/server/contract"
)

func (a *api) page(w http.ResponseWriter, r *http.Request) {
	http.ServeFile(w, r, a.Config.Browser.Page)
}

// forBrowsers lets the pages of some origins call the service.
func (a *api) forBrowsers(service http.Handler) http.Handler {
	allowed := regexp.MustCompile(a.Config.Browser.Origins)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); allowed.MatchString(origin) {
			header := w.Header()
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Allow-Credentials", "true")
			header.Set("Access-Control-Expose-Headers", "Location, Server-Timing")
			if method := r.Header.Get("Access-Control-Request-Method"); r.Method == http.MethodOptions && method != "" {
				header.Set("Access-Control-Allow-Methods", method)
				header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
				w.WriteHeader(http.StatusNoContent)
				return
			}
		}
		if r.URL.Path == contract.PagePath {
			a.page(w, r)
		} else {
			service.ServeHTTP(w, r)
		}
	})
}
