package golang_test

import (
	"testing"

	"whichwire/internal/lang/golang"
	"whichwire/internal/testkit/conformance"
)

func TestConformance(t *testing.T) { conformance.Run(t, golang.Language) }

func TestFetch(t *testing.T) { conformance.Fetch(t, golang.Language) }
