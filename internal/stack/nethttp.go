package stack

var netHTTP = Hop{
	Name: "net/http", Title: "net/http", Language: "go", OwnCodec: true,
	Compressors: []Compressor{
		{Compression: "gzip", Library: "klauspost", Levels: []int{5, 1, 3, 6, 7, 9}},
		{Compression: "zstd", Levels: []int{1, 3, 7}},
	},
}
