package stack

var other = Hop{
	Name: "other", Title: "your server",
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6, 4}}},
}
