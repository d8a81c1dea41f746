package loadgen

import "sync"

// mix draws steps in proportion to their weights, by smooth weighted round-robin: the order is always the
// same, and after any number of draws each step has had close to its share.
type mix struct {
	weights []float64
	total   float64

	mu sync.Mutex
	// owed is how far each step is behind its share.
	owed []float64
}

// newMix returns nil where no step has a weight.
func newMix(steps []Step) *mix {
	m := &mix{owed: make([]float64, len(steps))}
	for _, step := range steps {
		m.weights = append(m.weights, step.Weight)
		m.total += step.Weight
	}
	if m.total == 0 {
		return nil
	}
	return m
}

func (m *mix) next() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	most := 0
	for i, weight := range m.weights {
		m.owed[i] += weight
		if m.owed[i] > m.owed[most] {
			most = i
		}
	}
	m.owed[most] -= m.total
	return most
}
