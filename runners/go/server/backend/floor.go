package backend

import "sync"

// maxFloorBytes bounds the replies that a Floor keeps.
const maxFloorBytes = 512 << 20

// Floor keeps encoded replies, so that a load test can see what a request costs with no codec.
type Floor struct {
	mu      sync.RWMutex
	replies map[FloorKey][]byte
	bytes   int
}

// FloorKey tells replies apart. Request is whatever the transport knows a request by.
type FloorKey struct {
	Output          *Output
	Request, Coding string
}

// Reply returns the kept reply, which encode gives the first time. Nobody may change it.
func (f *Floor) Reply(key FloorKey, encode func() ([]byte, error)) ([]byte, error) {
	f.mu.RLock()
	reply, kept := f.replies[key]
	f.mu.RUnlock()
	if kept {
		return reply, nil
	}
	reply, err := encode()
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.bytes += cap(reply) + len(key.Request); f.bytes > maxFloorBytes {
		clear(f.replies)
		f.bytes = cap(reply)
	}
	f.replies[key] = reply
	return reply, nil
}
