// Package ginrouter mounts the service's handlers on Gin. It is compiled only for --router gin.
package ginrouter

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/gin-gonic/gin"

	"whichwire/runners/go/server/httpapi"
)

// Mount is an httpapi.Router.
func Mount(routes []httpapi.Route, otherwise http.HandlerFunc) http.Handler {
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	// Gin's own unescaping would read a plus sign in a key as a space.
	engine.UseEscapedPath, engine.UnescapePathValues, engine.RedirectTrailingSlash = true, false, false
	for _, route := range routes {
		if strings.Contains(route.Path, ":") {
			// Gin would take the colon for a parameter, so such a route is matched once Gin gives up.
			otherwise = httpapi.ServeMux([]httpapi.Route{route}, otherwise).ServeHTTP
			continue
		}
		methods := []string{route.Method}
		if route.Method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
		engine.Match(methods, strings.Replace(route.Path, httpapi.KeySegment, ":"+httpapi.KeyName, 1), handler(route.Handler))
	}
	engine.NoRoute(handler(otherwise))
	return engine
}

func handler(handle http.HandlerFunc) gin.HandlerFunc {
	return func(c *gin.Context) {
		if escaped, found := c.Params.Get(httpapi.KeyName); found {
			key, _ := url.PathUnescape(escaped) // net/http has refused a path that can't be unescaped.
			c.Request.SetPathValue(httpapi.KeyName, key)
		}
		c.Status(http.StatusOK)
		handle(c.Writer, c.Request)
	}
}
