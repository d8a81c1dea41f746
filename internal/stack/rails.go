package stack

var rails = Hop{
	Name: "rails", Title: "Rails",
	Marks:       []Mark{{"X-Runtime", ""}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6}}},
}
