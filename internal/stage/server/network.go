package server

import (
	"whichwire/internal/network/link"
	"whichwire/internal/sys/badinput"
	"whichwire/runners/go/server/contract"
)

const anyPort = "127.0.0.1:0"

// behindNetwork moves the service to ports of its own. It returns what then puts the emulated network
// on the ports that were asked for, and swaps them into the ready line.
func behindNetwork(config *contract.Config, options Options) func(*Process, *contract.Ready) error {
	var publicHTTP, publicGRPC string
	publicHTTP, config.Listen = config.Listen, anyPort
	if config.GRPC != nil {
		publicGRPC, config.GRPC.Listen = config.GRPC.Listen, anyPort
	}
	return func(p *Process, ready *contract.Ready) error {
		for _, port := range []struct {
			flag, public string
			address      *string
		}{{"--listen", publicHTTP, &ready.HTTP}, {"--grpc-listen", publicGRPC, &ready.GRPC}} {
			if *port.address == "" {
				continue
			}
			relay, err := link.Relay(port.public, *port.address, options.Network, options.Seed)
			if err != nil {
				return badinput.Errorf("%s: %w; give a free HOST:PORT, or port 0 for any", port.flag, err)
			}
			*port.address = relay.Addr()
			go func() {
				_ = p.Wait()
				_ = relay.Close()
			}()
		}
		return nil
	}
}
