package golang_test

import (
	"testing"

	"whichwire/internal/conformance"
	"whichwire/internal/toolchain/golang"
)

func TestConformance(t *testing.T) { conformance.Run(t, golang.Language) }
