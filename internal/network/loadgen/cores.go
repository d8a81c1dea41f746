package loadgen

import (
	"net"
	"net/url"
	"runtime"
	"sync"
)

// halved counts the runs that hold this process to half of its cores.
var halved struct {
	sync.Mutex
	runs, whole int
}

// keepToHalf leaves half of the cores to a server on this machine, until restore is called. Threads that
// compete with the server for a core mostly wake one another, which costs a small request more CPU.
func keepToHalf() (restore func()) {
	halved.Lock()
	defer halved.Unlock()
	if halved.runs++; halved.runs == 1 {
		halved.whole = runtime.GOMAXPROCS(max(1, runtime.GOMAXPROCS(0)/2))
	}
	return func() {
		halved.Lock()
		defer halved.Unlock()
		if halved.runs--; halved.runs == 0 {
			runtime.GOMAXPROCS(halved.whole)
		}
	}
}

func (e Endpoint) onThisMachine() bool {
	origin, err := url.Parse(e.Origin)
	return err == nil && (origin.Hostname() == "localhost" || net.ParseIP(origin.Hostname()).IsLoopback())
}
