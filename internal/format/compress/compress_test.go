package compress

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/andybalholm/brotli"
)

func text(size int) []byte {
	random := rand.New(rand.NewPCG(1, 1))
	var out []byte
	for len(out) < size {
		out = fmt.Appendf(out, `{"id":%d,"name":"customer %x"},`, len(out), random.IntN(5000))
	}
	return out
}

func TestBrotliSizeDoesNotDependOnEarlierPayloads(t *testing.T) {
	br, _ := Named("br")
	for _, size := range []int{200_000, 1_200_000, 200_000} {
		var fresh bytes.Buffer
		w := brotli.NewWriterLevel(&fresh, 4)
		_, _ = w.Write(text(size))
		_ = w.Close()
		if pooled, err := br.Compress(nil, text(size)); err != nil || !bytes.Equal(pooled, fresh.Bytes()) {
			t.Errorf("%d bytes became %d, but %d with a new writer (%v)", size, len(pooled), fresh.Len(), err)
		}
	}
}

func TestDecompressStopsAtItsLimit(t *testing.T) {
	plain := text(50_000)
	for _, c := range All {
		packed, err := c.Compress(nil, plain)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := c.Decompress(nil, packed, len(plain)-1); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s, one byte over: %v", c.Name, err)
		}
		if back, err := c.Decompress(nil, packed, len(plain)); err != nil || !bytes.Equal(back, plain) {
			t.Errorf("%s, at the limit: %v", c.Name, err)
		}
	}
}
