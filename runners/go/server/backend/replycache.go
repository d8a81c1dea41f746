package backend

import "sync"

// maxCachedBytes bounds the replies that a ReplyCache keeps.
const maxCachedBytes = 512 << 20

// ReplyCache keeps encoded replies, so that a load test can see what a request costs with no codec.
type ReplyCache struct {
	mu      sync.RWMutex
	replies map[ReplyKey][]byte
	bytes   int
}

// ReplyKey tells replies apart. Request is whatever the transport knows a request by.
type ReplyKey struct {
	Output          *Output
	Request, Coding string
}

// Reply returns the kept reply, which encode gives the first time. Nobody may change it.
func (c *ReplyCache) Reply(key ReplyKey, encode func() ([]byte, error)) ([]byte, error) {
	c.mu.RLock()
	reply, kept := c.replies[key]
	c.mu.RUnlock()
	if kept {
		return reply, nil
	}
	reply, err := encode()
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += cap(reply) + len(key.Request); c.bytes > maxCachedBytes {
		clear(c.replies)
		c.bytes = cap(reply)
	}
	c.replies[key] = reply
	return reply, nil
}
