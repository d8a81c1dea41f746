package sample

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"

	"whichwire/runners/go/flat"
)

// readAll makes every read that is allowed once the verifier has passed. None may panic.
func readAll(t *testing.T, data []byte) (accepted bool) {
	value, err := parcels.Decode(data)
	if err != nil {
		return false
	}
	must(parcels.Visit(data))
	must(parcels.Peek(data))
	// Whatever was accepted is an ordinary value, which comes through unchanged from then on.
	once := must(parcels.Encode(nil, value))
	if twice := must(parcels.Encode(nil, must(parcels.Decode(once)))); !bytes.Equal(once, twice) {
		t.Errorf("%x changed when it was encoded again", data)
	}
	return true
}

func soundBuffer() []byte {
	w := loadSample()
	return must(reference.Encode(w.Root, w.Data))
}

func FuzzVerifier(f *testing.F) {
	f.Add(soundBuffer())
	f.Add(nested(3, 2))
	f.Fuzz(func(t *testing.T, data []byte) { readAll(t, data) })
}

func TestNoFlippedBitOrCutGetsAPanicPastTheVerifier(t *testing.T) {
	sound := soundBuffer()
	if !readAll(t, sound) {
		t.Fatal("the sound buffer was refused")
	}
	for bit := range 8 * len(sound) {
		damaged := bytes.Clone(sound)
		damaged[bit/8] ^= 1 << (bit % 8)
		readAll(t, damaged)
	}
	// Only padding can go unmissed.
	for length := range len(sound) - 8 {
		if readAll(t, sound[:length:length]) {
			t.Errorf("accepted the first %d bytes of %d", length, len(sound))
		}
	}
}

const stampsSlot, insideSlot = 7, 11

func parcelOf(b *flatbuffers.Builder, slot int, element flatbuffers.UOffsetT, copies int) flatbuffers.UOffsetT {
	list := b.CreateVectorOfTables(slices.Repeat([]flatbuffers.UOffsetT{element}, copies))
	b.StartObject(slot + 1)
	b.PrependUOffsetTSlot(slot, list, 0)
	return b.EndObject()
}

// nested builds parcels that each list the one inside them several times.
func nested(levels, copies int) []byte {
	b := flatbuffers.NewBuilder(0)
	b.StartObject(0)
	parcel := b.EndObject()
	for range levels - 1 {
		parcel = parcelOf(b, insideSlot, parcel, copies)
	}
	b.Finish(parcel)
	return b.FinishedBytes()
}

func sharedString(length, copies int) []byte {
	b := flatbuffers.NewBuilder(0)
	b.Finish(parcelOf(b, stampsSlot, b.CreateString(strings.Repeat("x", length)), copies))
	return b.FinishedBytes()
}

func TestTheVerifierBoundsDepthAndWork(t *testing.T) {
	for name, test := range map[string]struct {
		data []byte
		want error
	}{
		"as deep as allowed":          {nested(flat.MaxDepth, 1), nil},
		"deeper":                      {nested(flat.MaxDepth+1, 1), flat.ErrDepth},
		"tables that double 60 times": {nested(60, 2), flat.ErrExpansion},
		"a short string shared":       {sharedString(20, 100_000), nil},
		"a long string shared":        {sharedString(100_000, 100_000), flat.ErrExpansion},
	} {
		if _, err := parcels.Decode(test.data); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}
