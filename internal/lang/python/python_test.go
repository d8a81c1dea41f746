package python_test

import (
	"testing"

	"whichwire/internal/lang/python"
	"whichwire/internal/testkit/conformance"
)

func TestConformance(t *testing.T) { conformance.Run(t, python.Language) }

func TestFetch(t *testing.T) { conformance.Fetch(t, python.Language) }
