package stack

var express = Hop{
	Name: "express", Title: "Express", Language: "js", OwnCodec: true,
	Marks:       []Mark{{"X-Powered-By", "Express"}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6, 1, 4, 9}}, {Compression: "br", Levels: []int{4, 1, 5}}},
}
