// Package link_test sets the emulated link beside its model, with bare TCP at both ends.
package link_test

import (
	"fmt"
	"io"
	"math"
	"net"
	"slices"
	"testing"
	"time"

	"whichwire/internal/network/link"
)

// BenchmarkUploadsAndPauses covers what benchmarks/fetch doesn't: the uplink, and an idle connection.
func BenchmarkUploadsAndPauses(b *testing.B) {
	// The link's sockets keep their windows for three seconds.
	const pause = 3500 * time.Millisecond
	network, _ := link.Parse("4g")
	for _, e := range []link.Exchange{{Request: 15_000, Reply: 100}, {Request: 70_000, Reply: 100}, {Request: 150, Reply: 70_000}} {
		exchange := connect(b, network, e)
		compare(b, network, e, exchange())
		e.Warm = true
		compare(b, network, e, exchange())
		time.Sleep(pause)
		e.Warm, e.Idle = false, true
		compare(b, network, e, exchange())
	}
}

// BenchmarkFastLinks shows from what rate, and down to what delay, the emulation keeps time.
func BenchmarkFastLinks(b *testing.B) {
	for _, text := range []string{"wifi", "100000/100000/2", "300000/300000/2", "1000000/1000000/10", "1000000/1000000/2", "datacenter"} {
		network, _ := link.Parse(text)
		for _, size := range []int{1000, 311_000} {
			e := link.Exchange{Request: 150, Reply: size, Warm: true}
			exchange := connect(b, network, e)
			var times []time.Duration
			for range 15 {
				times = append(times, exchange())
			}
			slices.Sort(times)
			compare(b, network, e, times[len(times)/2])
		}
	}
}

func compare(b *testing.B, network link.Network, e link.Exchange, took time.Duration) {
	modelled := network.Model(e).Total()
	ratio := took.Seconds() / modelled.Seconds()
	fmt.Printf("%-19s %+v: link %v, model %v, ratio %.3f\n", network.Name, e, took.Round(time.Microsecond), modelled.Round(time.Microsecond), ratio)
	// Two hops through the relay's own sockets take part of a millisecond on any link.
	if !network.TooFast() && math.Abs(ratio-1) > 0.05 && (took-modelled).Abs() > time.Millisecond {
		b.Errorf("%s is emulated, but is %.2f times its model", network.Name, ratio)
	}
}

// connect returns a function that times one exchange, the first of them with the connect.
func connect(b *testing.B, network link.Network, e link.Exchange) func() time.Duration {
	upstream, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = upstream.Close() })
	go func() {
		conn, err := upstream.Accept()
		request, reply := make([]byte, e.Request), make([]byte, e.Reply)
		for err == nil {
			if _, err = io.ReadFull(conn, request); err == nil {
				_, err = conn.Write(reply)
			}
		}
	}()
	relay, err := link.Relay("127.0.0.1:0", upstream.Addr().String(), network, 1)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = relay.Close() })
	var conn net.Conn
	request, reply := make([]byte, e.Request), make([]byte, e.Reply)
	return func() time.Duration {
		start := time.Now()
		if conn == nil {
			if conn, err = net.Dial("tcp", relay.Addr()); err != nil {
				b.Fatal(err)
			}
		}
		_, _ = conn.Write(request)
		if _, err := io.ReadFull(conn, reply); err != nil {
			b.Fatal(err)
		}
		return time.Since(start)
	}
}
