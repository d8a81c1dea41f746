package stack

var spring = Hop{
	Name: "spring", Title: "Spring Boot", Language: "jvm", OwnCodec: true,
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6}}},
}
