package python_test

import (
	"testing"

	"whichwire/internal/lang/python"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/servertest"
	"whichwire/internal/testkit/testenv"
)

func TestConformance(t *testing.T) {
	testenv.Slow(t)
	conformance.Run(t, python.Language)
}

func TestFetch(t *testing.T) {
	testenv.Slow(t)
	conformance.Fetch(t, python.Language)
}

func TestServer(t *testing.T) {
	testenv.Slow(t)
	servertest.Run(t, python.Language.Name)
}
