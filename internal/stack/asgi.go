package stack

var asgi = Hop{
	Name: "asgi", Title: "your ASGI app", Language: "python",
	Marks:       []Mark{{"Server", "uvicorn"}, {"Server", "hypercorn"}, {"Server", "daphne"}},
	Compressors: fastAPI.Compressors,
}
