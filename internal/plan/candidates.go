package plan

import (
	"slices"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/stage/server"
)

// candidates returns the set-ups that a client is weighed with, today's first.
func (x *run) candidates(client results.Client) []results.Setup {
	q, end := &x.Question, x.clientEnd(client.Name)
	x.noteLackingFormats(end, "")
	x.noteLackingFormats(x.server.End, "server")
	var pairs, others []results.Setup
	for _, f := range x.filters.formats() {
		servers := x.contendersOf(x.server.End, f.Name, serverWork(x.headline), q.ServerLibrary)
		clients := x.contendersOf(end, f.Name, clientWork(x.headline), client.Library)
		if servers.usual == "" || clients.usual == "" || len(x.filters.Libraries) > 0 && len(servers.named)+len(clients.named) == 0 {
			continue
		}
		if f.Name == q.Format {
			// Each end can switch alone.
			pairs = pair(f.Name, servers.all(), clients.all(), false)
			x.noteUnweighed(x.server.End, servers)
			x.noteUnweighed(end, clients)
			continue
		}
		others = slices.Concat(others, pair(f.Name, []string{servers.usual}, []string{clients.usual}, false),
			pair(f.Name, unique(append([]string{servers.fastest}, servers.named...)), unique(append([]string{clients.fastest}, clients.named...)), false))
	}
	x.noteStandIns(end, x.server.End)

	codings := x.codings()
	setups := x.withCodings(unique(append(pairs, others...)), codings, x.server.Language, end, x.direction())
	// Another compressor is a step of its own, which is weighed on today's format.
	for _, alternative := range abilities(x.server.Language).Codings {
		for _, setup := range setups {
			if alternative.Compressor != "" && x.direction() == results.Reply && setup.Format == q.Format && setup.Compression == alternative.Compression {
				setup.Compressor = alternative.Compressor
				setups = append(setups, setup)
			}
		}
	}
	return unique(append(setups, x.overGRPC(end, setups)...))
}

func (c contenders) all() []string { return unique(append([]string{c.usual, c.fastest}, c.named...)) }

// noteUnweighed records that an end has other libraries for today's format, where none of them takes part.
func (x *run) noteUnweighed(end stage.End, c contenders) {
	for _, library := range end.Libraries {
		if len(c.all()) == 1 && library.Format == x.Question.Format && library.Name != c.usual && !x.filters.Libraries.Allows(library.Name) {
			x.Question.Unweighed = unique(append(x.Question.Unweighed, library.Name))
		}
	}
}

func (x *run) noteStandIns(ends ...stage.End) {
	for _, end := range ends {
		for _, library := range end.Libraries {
			if caveat, found := end.Language.Client.Caveats[library.Name]; found {
				x.Question.StandIns = unique(append(x.Question.StandIns, results.StandIn{
					Language: end.Language.Name, Library: library.Name, Text: caveat.Text, EncodeFactor: caveat.EncodeFactor, DecodeFactor: caveat.DecodeFactor,
				}))
			}
		}
	}
}

// overGRPC returns the fastest Protobuf set-ups again as gRPC calls, where both ends can make them.
func (x *run) overGRPC(client stage.End, setups []results.Setup) (calls []results.Setup) {
	if !client.Language.Client.GRPC || !slices.Contains(x.server.Transports, results.GRPC) {
		return nil
	}
	servers := x.contendersOf(x.server.End, format.Protobuf, serverWork(x.headline), "")
	clients := x.contendersOf(client, format.Protobuf, clientWork(x.headline), "")
	for _, setup := range setups {
		library, _ := client.Find(setup.ClientLibrary)
		if setup.Format == format.Protobuf && setup.ServerLibrary == servers.fastest && setup.ClientLibrary == clients.fastest &&
			library.Runner.Language.Client.GRPC && grpcCarries(setup.Coding) && setup.Compressor == "" {
			setup.Transport = results.GRPC
			calls = append(calls, setup)
		}
	}
	_, err := server.GRPCCall(x.workload, x.headline.Operation, x.headline)
	switch {
	case len(calls) == 0:
	case err != nil:
		x.skip("gRPC as a candidate", err.Error(), "map a method that can return it, under grpc in the workload file")
	case x.plainBytes(x.headline.Name, format.Protobuf) > results.GRPCLimit:
		x.skip("gRPC as a candidate", "the message is over 4 MiB, which a gRPC client refuses by default", "page the reply, or raise the client's limit")
	default:
		return calls
	}
	return nil
}
