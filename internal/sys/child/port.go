package child

import (
	"math/rand/v2"
	"net"
)

// FreeAddress returns a loopback address for a program that can't tell which port it was given. The port is below
// those that systems hand out by themselves, so that no other listener is given it before the program starts.
func FreeAddress() (address *net.TCPAddr, err error) {
	const lowest, firstHandedOut, tries = 12_000, 32_768, 20
	for range tries {
		address = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: lowest + rand.IntN(firstHandedOut-lowest)}
		var listener net.Listener
		if listener, err = net.ListenTCP("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return nil, err
}
