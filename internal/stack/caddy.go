package stack

var caddy = Hop{
	Name: "caddy", Title: "Caddy", Role: Proxy,
	Marks:       []Mark{{"Server", "Caddy"}, {"Via", "Caddy"}},
	Compressors: netHTTP.Compressors,
}
