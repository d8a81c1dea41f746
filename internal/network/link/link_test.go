package link

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
)

func parse(t *testing.T, text string) Network {
	t.Helper()
	network, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func TestParse(t *testing.T) {
	for text, want := range map[string]results.Link{
		"4G":             {DownKbps: 9000, UpKbps: 1500, RTTMS: 60},
		"loopback":       {},
		"1600/750/150":   {DownKbps: 1600, UpKbps: 750, RTTMS: 150},
		"800/80/0.5/1.5": {DownKbps: 800, UpKbps: 80, RTTMS: 0.5, LossPercent: 1.5},
	} {
		if got := parse(t, text).Link; got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"5g": "slow-3g", "": "no such network", "1/2": "DOWN/UP/RTT", "0/1/1": "download rate", "1/NaN/1": "upload rate",
		"1/1/-1": "round-trip", "1/1/20ms": "bare number", "1/1/1/100": "loss", "Inf/1/1": "download rate",
	} {
		if _, err := Parse(text); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an input error about %q", text, err, want)
		}
	}
}

func TestModelFollowsSlowStart(t *testing.T) {
	network := parse(t, "slow-4g")
	// Milliseconds after the connect, worked out round by round.
	for _, c := range []struct{ bytes, cold, warm float64 }{
		{1e3, 157, 157}, {14e3, 224, 224}, {15e3, 313, 230}, {30e3, 390, 307}, {162e3, 1082, 991}, {317e3, 1885, 1794},
	} {
		for warm, want := range map[bool]float64{false: c.cold, true: c.warm} {
			timing := network.Model(Exchange{Request: 100, Reply: int(c.bytes), Warm: warm})
			if got := timing.Transfer.Seconds() * 1000; got < want*0.98 || got > want*1.02 {
				t.Errorf("%v bytes, warm %v: %.0f ms, want %v", c.bytes, warm, got, want)
			}
			if (timing.Connect == 0) != warm {
				t.Errorf("warm %v: connect takes %v", warm, timing.Connect)
			}
		}
	}
	if got := network.Model(Exchange{Reply: 1000, TLS: true}).TLS; got < network.RTT() || got > 2*network.RTT() {
		t.Errorf("TLS takes %v, want one round trip and its bytes", got)
	}
	large := Exchange{Reply: 1e6, Warm: true}
	if clean, lossy := network.Model(large), parse(t, "1600/750/150/3").Model(large); lossy.Total() < clean.Total()*3/2 {
		t.Errorf("3%% loss takes %v, against %v without", lossy.Total(), clean.Total())
	}
}

func TestModelTreatsAnUploadAsAReplyOnTheMirroredLink(t *testing.T) {
	network, mirrored := parse(t, "9000/1500/60"), parse(t, "1500/9000/60")
	for _, warm := range []bool{false, true} {
		upload := network.Model(Exchange{Request: 100_000, Reply: 100, Warm: warm})
		if reply := mirrored.Model(Exchange{Request: 100, Reply: 100_000, Warm: warm}); upload != reply {
			t.Errorf("warm %v: the upload takes %v, and the reply %v", warm, upload, reply)
		}
	}
}

func TestAnIdleConnectionSavesOnlyTheHandshake(t *testing.T) {
	network := parse(t, "4g")
	cold := network.Model(Exchange{Request: 100, Reply: 70_000})
	if idle := network.Model(Exchange{Request: 100, Reply: 70_000, Idle: true}); idle.Total() != cold.Transfer {
		t.Errorf("idle takes %v, and cold %v", idle, cold)
	}
}

func TestWireQueuesDelaysAndDrops(t *testing.T) {
	w, now := newWire(parse(t, "12000/12000/20"), 12000, rand.New(rand.NewPCG(1, 1))), time.Unix(0, 0)
	for i := 1; i <= 1100; i++ {
		due, arrives := w.send(now, packetBytes)
		if arrives != (i <= 1001) || arrives && due.Sub(now) != time.Duration(10+i)*time.Millisecond {
			t.Fatalf("packet %d: arrives %v after %v", i, arrives, due.Sub(now))
		}
	}
	w, lost := newWire(parse(t, "12000/12000/20/10"), 12000, rand.New(rand.NewPCG(1, 1))), 0
	for i := range 10_000 {
		if _, arrives := w.send(now.Add(time.Duration(i)*time.Second), packetBytes); !arrives {
			lost++
		}
	}
	if lost < 900 || lost > 1100 {
		t.Errorf("lost %d of 10,000 at 10%%", lost)
	}
}

func TestWarnings(t *testing.T) {
	if got := parse(t, "4g").Warnings(Lag{100, 10 * time.Millisecond}); len(got) != 0 {
		t.Errorf("a link on time warns: %v", got)
	}
	if modelled, relayed := Datacenter.Warnings(Lag{}), Datacenter.Warnings(Lag{Packets: 1}); len(modelled) != 0 || len(relayed) != 1 {
		t.Errorf("a link too fast to emulate warns %v when modelled, and %v when relayed", modelled, relayed)
	}
	got := parse(t, "9000/1500/60/1").Warnings(Lag{100, 400 * time.Millisecond})
	if len(got) != 2 || got[0].Code != "link-behind" || got[1].Code != "approximate" {
		t.Errorf("a late, lossy link warns: %v", got)
	}
}

// dialThrough connects over the network to a server that runs serve on its one connection.
func dialThrough(t *testing.T, network Network, serve func(net.Conn)) (net.Conn, *Link) {
	t.Helper()
	upstream, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = upstream.Close() })
	go func() {
		if conn, err := upstream.Accept(); err == nil {
			serve(conn)
			_ = conn.Close()
		}
	}()
	relay, err := Relay("127.0.0.1:0", upstream.Addr().String(), network, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = relay.Close() })
	conn, err := net.Dial("tcp", relay.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return conn, relay
}

func TestRelayCarriesEveryByteBothWays(t *testing.T) {
	sent := make([]byte, 300_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	for _, name := range []string{"wifi", "40000/40000/2/2"} {
		conn, _ := dialThrough(t, parse(t, name), func(conn net.Conn) { _, _ = io.Copy(conn, conn) })
		go func() {
			_, _ = conn.Write(sent)
			_ = closeWrite(conn)
		}()
		if got, err := io.ReadAll(conn); err != nil || !bytes.Equal(got, sent) {
			t.Errorf("%s: %d of %d bytes came back: %v", name, len(got), len(sent), err)
		}
	}
}

// A busy machine can only make the link slower, so the lower bound is safe to test.
func TestRelayIsNoFasterThanTCP(t *testing.T) {
	network := parse(t, "4g")
	start := time.Now()
	conn, relay := dialThrough(t, network, func(conn net.Conn) {
		_, _ = conn.Read(make([]byte, 1))
		_, _ = conn.Write(make([]byte, 50_000))
	})
	_, _ = conn.Write([]byte{0})
	if got, err := io.Copy(io.Discard, conn); got != 50_000 {
		t.Fatalf("read %d bytes: %v", got, err)
	}
	if took, want := time.Since(start), network.Model(Exchange{Request: 1, Reply: 50_000}).Total(); took < want*98/100 {
		t.Errorf("took %v, but slow start needs %v", took, want)
	}
	if got := relay.Handshakes(); got.Count != 1 || got.Total < network.RTT() {
		t.Errorf("handshakes: %+v", got)
	}
	if got := relay.Lag(); got.Packets < 35 {
		t.Errorf("lag covers %d packets", got.Packets)
	}
}

func TestCloseEndsOpenConnections(t *testing.T) {
	conn, relay := dialThrough(t, parse(t, "edge"), func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	_, _ = conn.Write([]byte{0})
	if err := relay.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.Read(make([]byte, 1)); err == nil || strings.Contains(err.Error(), "timeout") {
		t.Errorf("read after Close: %v", err)
	}
}

func TestAClientThatLeavesEndsItsDownload(t *testing.T) {
	ended := make(chan error, 1)
	conn, _ := dialThrough(t, parse(t, "4g"), func(conn net.Conn) {
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		_, err := io.CopyN(conn, rand.NewChaCha8([32]byte{}), 1<<30)
		ended <- err
	})
	_, _ = conn.Read(make([]byte, 1))
	_ = conn.Close()
	if err := <-ended; err == nil || strings.Contains(err.Error(), "timeout") {
		t.Errorf("the server's write ended with %v", err)
	}
}
