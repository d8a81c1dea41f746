package stack

var php = Hop{
	Name: "php", Title: "PHP",
	Marks:       []Mark{{"X-Powered-By", "PHP"}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6, 1, 4, 9}}},
}
