package stack

var fastAPI = Hop{
	Name: "fastapi", Title: "FastAPI", Language: "python", OwnCodec: true,
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{9, 1, 4, 6}}},
}
