package golang_test

import (
	"flag"
	"testing"

	"whichwire/internal/testkit/randomschema"
	"whichwire/internal/testkit/testenv"
)

var seed = flag.Int("seed", 1, "picks the batch of random schemas")

func TestRandomProto3AndJSONSurviveEveryLibrary(t *testing.T) {
	testenv.Slow(t)
	declared := randomschema.Draw(randomschema.Declared(t, "proto3"), *seed, 16)
	inferred := randomschema.Draw(randomschema.Inferred(t), *seed, 24)
	startProbe(t, randomschema.Merge(append(declared, inferred...)...)).checkPayloads(t)
}

func TestRandomProto2SurvivesEveryLibrary(t *testing.T) {
	testenv.Slow(t)
	startProbe(t, randomschema.Merge(randomschema.Draw(randomschema.Declared(t, "proto2"), *seed, 6)...)).checkPayloads(t)
}
