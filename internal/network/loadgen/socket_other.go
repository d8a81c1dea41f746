//go:build !unix

package loadgen

import "net"

// closedByPeer can't tell here, so a closed connection is found by the request that uses it.
func closedByPeer(net.Conn) bool { return false }
