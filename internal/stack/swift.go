package stack

var swiftServer = Hop{
	Name: "swift", Title: "your Swift server", Language: "swift", OwnCodec: true,
}
