package format

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"
)

// buildBoth makes the same random table, whose fields are numbers, text, vectors and tables, in both builders.
func buildBoth(random *rand.Rand, ours *flatBuilder, theirs *flatbuffers.Builder, depth int) (int, flatbuffers.UOffsetT) {
	const width = 5
	var ourChildren [width]int
	var theirChildren [width]flatbuffers.UOffsetT
	for i := range width {
		text := strings.Repeat("x", random.IntN(6))
		switch random.IntN(8) {
		case 0:
			ourChildren[i], theirChildren[i] = ours.text(text, 1), theirs.CreateString(text)
		case 1:
			ourChildren[i], theirChildren[i] = ours.text(text, 0), theirs.CreateByteVector([]byte(text))
		case 2:
			ours.startVector(8*len(text), 8)
			theirs.StartVector(8, len(text), 8)
			for range text {
				ours.number(7, 8)
				theirs.PrependUint64(7)
			}
			ourChildren[i], theirChildren[i] = ours.endVector(len(text)), theirs.EndVector(len(text))
		case 3, 4, 5:
			if depth > 0 {
				ourChildren[i], theirChildren[i] = buildBoth(random, ours, theirs, depth-1)
			}
		}
	}
	start := ours.used
	theirs.StartObject(width)
	for i := range width {
		switch choice := random.IntN(8); {
		case ourChildren[i] != 0:
			ours.offset(ourChildren[i])
			theirs.PrependUOffsetT(theirChildren[i])
		case choice == 0:
			ours.number(9, 1)
			theirs.PrependUint8(9)
		case choice == 1:
			ours.number(1<<40, 8)
			theirs.PrependUint64(1 << 40)
		default:
			continue
		}
		ours.slot(i)
		theirs.Slot(i)
	}
	return ours.endTable(start), theirs.EndObject()
}

func TestBuilderWritesTheBytesOfFlatBuffersOwn(t *testing.T) {
	for seed := range uint64(200) {
		var ours flatBuilder
		var theirs *flatbuffers.Builder
		for pass := range 2 {
			if theirs = flatbuffers.NewBuilder(0); pass == 1 {
				ours.restart(make([]byte, ours.used))
			}
			ourRoot, theirRoot := buildBoth(rand.New(rand.NewPCG(seed, 1)), &ours, theirs, 6)
			ours.finish(ourRoot)
			theirs.Finish(theirRoot)
		}
		if !bytes.Equal(ours.data, theirs.FinishedBytes()) {
			t.Fatalf("seed %d:\n ours %x\ntheirs %x", seed, ours.data, theirs.FinishedBytes())
		}
	}
}
