package server

// UsageOf reads the cost so far of any process of ours and, except on Windows, of all its descendants.
// Their peaks are added up.
func UsageOf(pid int) (Usage, error) {
	total, err := ownUsage(pid)
	if err != nil {
		return Usage{}, err
	}
	for _, child := range childrenOf(pid) {
		// A child may end between the two looks.
		if usage, err := UsageOf(child); err == nil {
			total.CPU += usage.CPU
			total.PeakBytes += usage.PeakBytes
		}
	}
	return total, nil
}
