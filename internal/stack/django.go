package stack

var django = Hop{
	Name: "django", Title: "Django", Language: "python",
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6}}},
}
