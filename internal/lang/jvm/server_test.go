package jvm_test

import (
	"testing"

	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
)

func TestServer(t *testing.T) { servertest.Run(t, "jvm") }

func TestServerCarriesEveryCase(t *testing.T) { servertest.Cases(t, server.Options{Language: "jvm"}) }
