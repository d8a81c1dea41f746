package codegen

import "whichwire/internal/schema"

// maxInlineFields bounds what a struct holds of another in place. Beyond it, copying the struct costs
// more than an allocation, and compile time grows with every level of nesting.
const maxInlineFields = 32

// heapFields returns the singular message fields that are kept behind a pointer: one on each cycle,
// since a struct can't hold itself, and those whose type is large.
func heapFields(s *schema.Schema) map[*schema.Field]bool {
	const beingMeasured = -1
	onHeap, sizes := map[*schema.Field]bool{}, map[*schema.Message]int{}
	var measure func(m *schema.Message) int
	measure = func(m *schema.Message) int {
		if size, known := sizes[m]; known {
			return size
		}
		sizes[m] = beingMeasured
		total := 0
		for _, f := range m.Fields {
			size := 1
			if f.Message != nil && f.Singular() {
				size = measure(f.Message)
			}
			if size == beingMeasured || size > maxInlineFields {
				onHeap[f], size = true, 1
			}
			total += size
		}
		sizes[m] = total
		return total
	}
	for _, m := range s.Messages {
		measure(m)
	}
	return onHeap
}
