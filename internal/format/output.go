package format

// output is where a treeWriter appends. A buffer that grows takes over twice its size meanwhile, so a
// large message is written twice: once only to count its bytes, and then into a buffer that fits.
type output struct {
	out      []byte
	counting bool
	dropped  int
}

func (o *output) size() int { return o.dropped + len(o.out) }

// makeRoom drops what has been written, if there is much of it and only its size is wanted.
func (o *output) makeRoom() {
	if o.counting && len(o.out) > 1<<20 {
		o.dropped, o.out = o.size(), o.out[:0]
	}
}
