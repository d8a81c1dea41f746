package stack

var nginx = Hop{
	Name: "nginx", Title: "nginx", Role: Proxy,
	Marks:       []Mark{{"Server", "nginx"}, {"Server", "openresty"}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{1, 4, 5, 6, 9}}},
}
