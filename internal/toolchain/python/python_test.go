package python_test

import (
	"testing"

	"whichwire/internal/conformance"
	"whichwire/internal/toolchain/python"
)

func TestConformance(t *testing.T) { conformance.Run(t, python.Language) }
