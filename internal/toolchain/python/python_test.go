package python_test

import (
	"testing"

	"whichwire/internal/conformance"
	"whichwire/internal/toolchain/python"
)

func TestConformance(t *testing.T) { conformance.Run(t, python.Language) }

func TestFetch(t *testing.T) { conformance.Fetch(t, python.Language) }
