package server

import (
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/format"
	"whichwire/internal/workload"
	"whichwire/runners/go/frames"
)

// dataFormats are those that a server may read its data in.
var dataFormats = []string{"json", "protobuf"}

// lastData keeps one workload's encoded data. A stage starts a service for each library, and the
// reference encoders take longer than the service does to start.
var lastData struct {
	sync.Mutex
	workload *workload.Workload
	encoded  [][][]byte
}

// encodedData returns the whole payload and then the samples of each served payload, in each of dataFormats.
func encodedData(w *workload.Workload) ([][][]byte, error) {
	lastData.Lock()
	defer lastData.Unlock()
	if lastData.workload == w {
		return lastData.encoded, nil
	}
	encoded := make([][][]byte, len(dataFormats))
	var group errgroup.Group
	for i, name := range dataFormats {
		group.Go(func() (err error) {
			f, _ := format.Named(name)
			if encoded[i], err = dataIn(f, w); err != nil {
				return fmt.Errorf("encoding the data as %s: %w", name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	lastData.workload, lastData.encoded = w, encoded
	return encoded, nil
}

func dataIn(f format.Format, w *workload.Workload) ([][]byte, error) {
	whole, err := f.Encode(w.Root, w.Data)
	if err != nil {
		return nil, err
	}
	files := [][]byte{whole}
	for _, p := range w.Served {
		samples, err := f.EncodeAll(p.Message, p.Values)
		if err != nil {
			return nil, err
		}
		files = append(files, frames.Join(samples))
	}
	return files, nil
}
