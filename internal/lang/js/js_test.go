package js_test

import (
	"testing"

	"whichwire/internal/lang/js"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
)

func TestConformance(t *testing.T) {
	testenv.Slow(t)
	conformance.Run(t, js.Language)
}

func TestFetch(t *testing.T) {
	testenv.Slow(t)
	conformance.Fetch(t, js.Language)
}

func TestServer(t *testing.T) {
	testenv.Slow(t)
	servertest.Run(t, js.Language.Name)
}
