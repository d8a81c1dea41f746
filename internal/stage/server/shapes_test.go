package server_test

import (
	"net/http"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
)

func TestOtherShapesOfData(t *testing.T) {
	for _, inputs := range []string{"testdata/words.json", "testdata/event.proto testdata/event.json"} {
		t.Run(inputs, func(t *testing.T) { servesAndSaves(t, strings.Fields(inputs)...) })
	}
}

func servesAndSaves(t *testing.T, inputs ...string) {
	s := servertest.Start(t, servertest.Load(t, inputs...), server.Options{GRPCListen: ":0"})
	w, client := s.Workload, dial(t, s)
	status := http.StatusCreated
	if w.KeyField != nil {
		status = http.StatusOK
	}
	for _, f := range format.All {
		s.Expect(t, "/records", f, w.Root, w.Data)
		client.expectPayload(t, f, w.Payloads[0])
	}
	for _, from := range format.All {
		if reply := post(t, s, "/records/validate", from, w.Records[0]); reply.StatusCode != http.StatusNoContent {
			t.Errorf("validating in %s: %s", from.Name, reply.Bytes)
		}
		path := save(t, s, from, w.Records[0], status)
		for _, to := range format.All {
			s.Expect(t, path, to, w.Record, w.Records[0])
		}
	}
}
