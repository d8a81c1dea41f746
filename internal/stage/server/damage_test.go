package server_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"whichwire/internal/format"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
)

// damage flips, cuts, repeats and overwrites, with a taste for bytes that declare large lengths.
func damage(random *rand.Rand, sound []byte) []byte {
	body := slices.Clone(sound)
	for range 1 + random.IntN(3) {
		if len(body) == 0 {
			break
		}
		at := random.IntN(len(body))
		end := min(len(body), at+1+random.IntN(16))
		switch random.IntN(8) {
		case 0:
			body = body[:at]
		case 1:
			body = slices.Delete(body, at, end)
		case 2:
			body = slices.Insert(body, at, slices.Clone(body[at:end])...)
		case 3:
			marks := []byte{0xff, 0x7f, 0xdd, 0xdf, 0xdb, 0xc6, 0x9b, 0xbb, 0x7b, 0x9f, '[', '{', '"', '\\', 0}
			copy(body[at:], []byte{marks[random.IntN(len(marks))], 0x7f, 0xff, 0xff, 0xff}[:1+random.IntN(5)])
		case 4:
			body[at] = byte(random.Uint32())
		default:
			body[at] ^= 1 << random.IntN(8)
		}
	}
	return body
}

func TestDamagedBodies(t *testing.T) {
	sendDamaged(t, 10_000, nil)
}

func TestDamagedBodiesOnTheOtherLibraries(t *testing.T) {
	for _, libraries := range [][]string{{"goccy", "vtprotobuf", "flatbuffers-view"}, {"sonic"}, {"json-v2"}} {
		sendDamaged(t, 2000, libraries)
	}
}

func sendDamaged(t *testing.T, count int, libraries []string) {
	s := startWithGRPC(t, shop, server.Options{Libraries: libraries, Log: os.Stderr})
	for i, f := range format.All {
		if libraries != nil && !slices.Contains(libraries, s.Chosen[f.Name]) {
			continue
		}
		sound := encode(t, f, s.Workload.Record, s.Workload.Records[0])
		var saved, refused atomic.Int64
		var senders sync.WaitGroup
		const workers = 4
		for worker := range workers {
			senders.Go(func() {
				random := rand.New(rand.NewPCG(uint64(i), uint64(worker)))
				for n := 0; n < count/workers && !t.Failed(); n++ {
					body, route := damage(random, sound), []string{"/items", "/items:check"}[n%2]
					switch reply, err := s.Try(http.MethodPost, route, body, "Content-Type", f.MediaType); {
					case err != nil || reply.StatusCode >= 500:
						t.Errorf("%s: %v %s, for %q", s.Chosen[f.Name], err, reply.Bytes, body)
					case reply.StatusCode >= 400:
						refused.Add(1)
					case route == "/items" && saved.Add(1)%4 == 0:
						// The next save may replace this record, so it is read now.
						readsInSomeFormat(t, s, reply.Header.Get("Location"), format.All[random.IntN(len(format.All))], body)
					}
				}
			})
		}
		senders.Wait()
		if saved.Load() == 0 || refused.Load() == 0 {
			t.Errorf("%s: %d saved and %d refused, so the damage proves little", f.Name, saved.Load(), refused.Load())
		}
	}
	all, err := jsonFormat.Decode(s.Workload.Root, s.Get(t, "/items").Bytes)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range format.All {
		s.Expect(t, "/items", f, s.Workload.Root, all)
	}
}

func readsInSomeFormat(t *testing.T, s *servertest.Service, path string, f format.Format, saved []byte) {
	reply, err := s.Try(http.MethodGet, path, nil, "Accept", f.MediaType)
	if err == nil {
		_, err = f.Decode(s.Workload.Record, reply.Bytes)
	}
	if err != nil || reply.StatusCode != http.StatusOK {
		t.Errorf("reading %s in %s: %v %.200q, after saving %q", path, f.Name, err, reply.Bytes, saved)
	}
}

func TestSmallBodiesCannotAskForMuchMemory(t *testing.T) {
	s := startWithGRPC(t, shop, server.Options{Libraries: []string{"vtprotobuf"}})
	const levels = 200_000
	for name, bodies := range map[string][][]byte{
		format.MessagePack: {
			[]byte("\x81\xa5parts\xdd\x7f\xff\xff\xff"), []byte("\x81\xa5sizes\xdf\x7f\xff\xff\xff"), []byte("\x81\xa5photo\xc6\x7f\xff\xff\xff"),
			bytes.Repeat([]byte("\x81\xa5parts\x91"), levels), append([]byte("\x81\xa1x"), bytes.Repeat([]byte{0x91}, levels)...),
		},
		format.CBOR: {
			[]byte("\xa1\x65parts\x9a\x7f\xff\xff\xf0"), []byte("\xa1\x65photo\x5a\x7f\xff\xff\xff"), bytes.Repeat([]byte("\xa1\x65parts\x81"), levels),
		},
		format.JSON:        {bytes.Repeat([]byte(`{"parts":[`), levels)},
		format.Protobuf:    {[]byte("\x8a\x01\xff\xff\xff\xff\x07"), nestedParts(levels)},
		format.FlatBuffers: {sharedParts(40)},
	} {
		f, _ := format.Named(name)
		for i, body := range bodies {
			const allocated = "go_memstats_alloc_bytes_total"
			before := metric(t, s, allocated)
			s.Do(t, http.MethodPost, "/items", body, "Content-Type", f.MediaType).Problem(t, http.StatusBadRequest)
			if spent := metric(t, s, allocated) - before; spent > float64(4<<20+10*len(body)) {
				t.Errorf("%s body %d: %d bytes cost %.0f", name, i, len(body), spent)
			}
		}
	}
}

// nestedParts is an Item inside an Item, and so on.
func nestedParts(levels int) []byte {
	var reversed []byte
	for range levels {
		head := protowire.AppendVarint(protowire.AppendTag(nil, 16, protowire.BytesType), uint64(len(reversed)))
		slices.Reverse(head)
		reversed = append(reversed, head...)
	}
	slices.Reverse(reversed)
	return reversed
}

// sharedParts is an Item whose two parts are the same Item, and so on: 2^levels of them once unpacked.
func sharedParts(levels int) []byte {
	const slots, vtable = 16, 4
	le := binary.LittleEndian
	body := le.AppendUint16(le.AppendUint16(le.AppendUint32(nil, vtable+4+2*slots), 4+2*slots), 8)
	body = le.AppendUint16(append(body, make([]byte, 2*(slots-1))...), 4)
	for level := levels; level >= 0; level-- {
		for _, word := range []int{len(body) - vtable, 4, min(level, 1) * 2, 8, 4} {
			body = le.AppendUint32(body, uint32(word))
		}
	}
	return body
}
