package generators_test

import (
	"flag"
	"slices"
	"testing"

	"whichwire/internal/testkit/generators"
	"whichwire/internal/testkit/randomschema"
	"whichwire/internal/testkit/testenv"
)

var seed = flag.Int("seed", 1, "picks the batch of random schemas")

func TestRandomSchemasPassEveryGenerator(t *testing.T) {
	testenv.Slow(t)
	for _, sample := range slices.Concat(
		randomschema.Draw(randomschema.Declared(t, "proto3"), *seed, 25),
		randomschema.Draw(randomschema.Declared(t, "proto2"), *seed, 15),
		randomschema.Draw(randomschema.Inferred(t), *seed, 15),
	) {
		if err := generators.Check(randomschema.Merge(sample)); err != nil {
			t.Fatalf("%v\n%s", err, sample.Schema.Source.Text)
		}
	}
}
