package stack

var aspNet = Hop{
	Name: "aspnet", Title: "ASP.NET Core", Language: "dotnet", OwnCodec: true,
	Marks:       []Mark{{"Server", "Kestrel"}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{1, 6}}, {Compression: "br", Levels: []int{1, 4}}},
}
