package stack

var traefik = Hop{
	Name: "traefik", Title: "Traefik", Role: Proxy,
	Compressors: []Compressor{{Compression: "gzip", Library: "klauspost", Levels: []int{5}}},
}
