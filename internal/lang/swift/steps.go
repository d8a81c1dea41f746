package swift

import (
	"fmt"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
)

const ownProtobuf = "whichwire-protobuf"

// steps names no framework's calls, since libmicrohttpd only stands in for Vapor or Hummingbird.
func steps(c runner.Change) (list []string) {
	switch library := c.To.ServerLibrary; library {
	case c.From.ServerLibrary:
	case ownProtobuf:
		list = append(list, "Generate "+c.Message+" with SwiftProtobuf's `protoc --swift_out`, or add the package that was measured, "+
			"which `whichwire schema INPUT --lang swift --out DIR` writes. It has `protobufData()` and `init(protobuf:)`.")
	default:
		list = append(list, fmt.Sprintf("On these routes, replace %s with %s.", c.From.ServerLibrary, library))
	}
	switch {
	case c.To.Format == c.From.Format || c.To.Format == format.JSON:
	case c.Direction == results.Request:
		list = append(list, fmt.Sprintf("Decode a body with %s where its Content-Type is %s, and as today otherwise.", c.To.ServerLibrary, c.MediaType))
	default:
		list = append(list, fmt.Sprintf("Where Accept has %s, encode the reply with %s and send that Content-Type. "+
			"Other clients keep today's. Add `Vary: Accept` to both.", c.MediaType, c.To.ServerLibrary))
	}
	return list
}
