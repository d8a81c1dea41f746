package js_test

import (
	"testing"

	"whichwire/internal/lang/js"
	"whichwire/internal/testkit/conformance"
)

func TestConformance(t *testing.T) { conformance.Run(t, js.Language) }

func TestFetch(t *testing.T) { conformance.Fetch(t, js.Language) }
