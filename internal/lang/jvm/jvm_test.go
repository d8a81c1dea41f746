package jvm_test

import (
	"os"
	"testing"

	"whichwire/internal/lang/jvm"
	"whichwire/internal/testkit/conformance"
)

// These tests start hundreds of JVMs and time none of them, so they ask for the quickest start.
func TestMain(m *testing.M) {
	if err := os.Setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestConformance(t *testing.T) { conformance.Run(t, jvm.Language) }

func TestFetch(t *testing.T) { conformance.Fetch(t, jvm.Language) }

func TestSwitches(t *testing.T) { conformance.Switches(t, jvm.Language) }

func TestFetchWithOkHttp(t *testing.T) {
	android := jvm.Language
	android.Standard = "android-moshi"
	conformance.Fetch(t, android)
}
