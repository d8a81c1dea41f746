package link

import (
	"fmt"
	"time"

	"gvisor.dev/gvisor/pkg/tcpip"
	"gvisor.dev/gvisor/pkg/tcpip/header"
	"gvisor.dev/gvisor/pkg/tcpip/network/ipv4"
	"gvisor.dev/gvisor/pkg/tcpip/stack"
	"gvisor.dev/gvisor/pkg/tcpip/transport/tcp"
)

// These addresses exist only inside the two netstacks.
var (
	clientAddress = tcpip.AddrFrom4([4]byte{192, 0, 2, 1})
	serverAddress = tcpip.AddrFrom4([4]byte{192, 0, 2, 2})
)

const (
	nic = 1
	// netstack keeps room for 40 bytes of options but sends 12, so this gives packets of 1,500 bytes.
	mtu = packetBytes + 28
)

// newHost makes one end's TCP stack, which sends through its port.
func newHost(n Network, address tcpip.Address, p *port) (*stack.Stack, error) {
	host := stack.New(stack.Options{
		NetworkProtocols:   []stack.NetworkProtocolFactory{ipv4.NewProtocol},
		TransportProtocols: []stack.TransportProtocolFactory{tcp.NewProtocol},
	})
	if err := configure(host, n, address, p); err != nil {
		host.Destroy()
		return nil, fmt.Errorf("setting up the emulated link: %s", err)
	}
	return host, nil
}

func configure(host *stack.Stack, n Network, address tcpip.Address, p *port) tcpip.Error {
	buffer := n.bufferBytes()
	for _, option := range []tcpip.SettableTransportProtocolOption{
		new(tcpip.CongestionControlOption("reno")),
		// RACK takes the jitter of a user-space link for loss.
		new(tcpip.TCPRecovery(0)),
		new(tcpip.TCPMinRTOOption(n.minRTO())),
		new(tcpip.TCPModerateReceiveBufferOption(false)),
		&tcpip.TCPReceiveBufferSizeRangeOption{Min: tcp.MinBufferSize, Default: buffer, Max: buffer},
		&tcpip.TCPSendBufferSizeRangeOption{Min: tcp.MinBufferSize, Default: buffer, Max: buffer},
	} {
		if err := host.SetTransportProtocolOption(tcp.ProtocolNumber, option); err != nil {
			return err
		}
	}
	if err := host.CreateNIC(nic, p); err != nil {
		return err
	}
	host.SetRouteTable([]tcpip.Route{{Destination: header.IPv4EmptySubnet, NIC: nic}})
	return host.AddProtocolAddress(nic,
		tcpip.ProtocolAddress{Protocol: ipv4.ProtocolNumber, AddressWithPrefix: address.WithPrefix()},
		stack.AddressProperties{})
}

// minRTO is the shortest retransmission time-out, and so also how long an idle connection keeps its
// window. With loss it is a round trip and 200 ms, as on Linux. Without, it is long, so that neither a
// busy machine nor a slow decode between two requests sends TCP back to slow start.
func (n Network) minRTO() time.Duration {
	roundTrip := n.RTT() + sendTime(packetBytes, n.DownKbps) + sendTime(packetBytes, n.UpKbps)
	if n.LossPercent > 0 {
		return roundTrip + 200*time.Millisecond
	}
	return roundTrip + 3*time.Second
}
