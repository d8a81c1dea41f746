package browser_test

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"whichwire/internal/lang/browser"
	"whichwire/internal/runner"
	"whichwire/internal/testkit/conformance"
	"whichwire/internal/testkit/testenv"
)

func TestConformance(t *testing.T) {
	testenv.Slow(t)
	// The same engine starts in half the time this way, and the suite starts it 200 times. TestFetch has the whole browser.
	if shell, err := exec.LookPath("chromium-headless-shell"); err == nil {
		t.Setenv("WHICHWIRE_CHROMIUM", shell)
	}
	conformance.Run(t, browser.Language)
}

func TestFetch(t *testing.T) {
	testenv.Slow(t)
	conformance.Fetch(t, browser.Language)
}

func TestAMissingChromiumNamesTheRemedy(t *testing.T) {
	t.Setenv("WHICHWIRE_CHROMIUM", "/no/such/browser")
	_, err := browser.Language.Build(t.Context(), runner.Request{})
	missing, ok := errors.AsType[*runner.Unavailable](err)
	if !ok || !strings.Contains(missing.Reason, "/no/such/browser") || !strings.Contains(missing.Remedy, "WHICHWIRE_CHROMIUM") {
		t.Errorf("got %v, want the setting and the remedy", err)
	}
}
