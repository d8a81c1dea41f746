package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/format/compress"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
)

// ofFormat returns an end's libraries for a format, the usual one first. Where the user named some, it
// returns only those.
func (p *Plan) ofFormat(end stage.End, format string) (libraries []stage.Library, named bool) {
	libraries = slices.DeleteFunc(slices.Clone(end.Libraries), func(l stage.Library) bool { return l.Format != format })
	asked := slices.DeleteFunc(slices.Clone(libraries), func(l stage.Library) bool {
		return !slices.Contains(p.filters.Libraries, l.Name) && !slices.Contains(p.filters.Libraries, AllLibraries)
	})
	if len(asked) > 0 {
		return asked, true
	}
	return libraries, false
}

// usualOrNamed returns the libraries that the user named, or else the usual one, if it can carry the payloads.
func (p *Plan) usualOrNamed(end stage.End, format string, payloads ...workload.Payload) (names []string, named bool) {
	libraries, named := p.ofFormat(end, format)
	if !named {
		libraries = libraries[:min(1, len(libraries))]
	}
	for _, library := range libraries {
		if p.carries(end, library, payloads...) {
			names = append(names, library.Name)
		}
	}
	return names, named
}

// pair returns a set-up for each way to join the two ends' libraries. One that both have goes with itself.
func pair(format string, servers, clients []string, sameLanguage bool) (setups []results.Setup) {
	for _, client := range clients {
		for _, server := range servers {
			if client == server || !sameLanguage || !slices.Contains(servers, client) {
				setups = append(setups, results.Setup{Format: format, Transport: results.HTTP1, ServerLibrary: server, ClientLibrary: client})
			}
		}
	}
	return setups
}

// abilities are those of the server that answers for a language.
func abilities(language runner.Language) *runner.Server {
	return cmp.Or(language.Server, lang.All[0].Server)
}

// serverLacks says why a server can't apply a coding to a reply, or undo it in a request. It is empty where it can.
func serverLacks(language runner.Language, coding results.Coding, direction string) string {
	server := abilities(language)
	own, offered := sameCompressor(server.Codings, coding)
	switch {
	case coding.Compression == compress.None:
	case direction == results.Request && (!slices.Contains(server.Undoes, coding.Compression) || coding.Compressor != ""):
		return fmt.Sprintf("the %s server doesn't undo it in a request", language.Name)
	case direction == results.Request:
	case !offered:
		return fmt.Sprintf("the %s server doesn't offer it", language.Name)
	case server.FixedLevels && coding.Level != own.Level:
		return fmt.Sprintf("%s has only level %d", server.Framework, own.Level)
	}
	return ""
}

// clientLacks is serverLacks for the other end. A runner that declares nothing is left to try, and so is
// any outside `run`: advice must hold on every platform, but a measurement is of this one.
func (p *Plan) clientLacks(language runner.Language, coding results.Coding, direction string) string {
	client := language.Client
	switch {
	case direction == results.Request && !client.Uploads:
		return fmt.Sprintf("the %s client can't upload", language.Name)
	case coding.Compression == compress.None:
	case direction == results.Request && !slices.Contains(client.Applies, coding.Compression):
		return fmt.Sprintf("the %s client can't apply it", language.Name)
	case direction != results.Request && p.advising && len(client.Undoes) > 0 && !slices.Contains(client.Undoes, coding.Compression):
		return fmt.Sprintf("the %s client can't undo it", language.Name)
	}
	return ""
}

// withCodings returns each set-up with each coding that both of its ends can do, and names the others.
// The server is the zero Language for a target, which is probed instead.
func (p *Plan) withCodings(setups []results.Setup, codings []results.Coding, server runner.Language, client stage.End, direction string) (whole []results.Setup) {
	for _, setup := range setups {
		for _, setup.Coding = range codings {
			library, _ := client.Find(setup.ClientLibrary)
			what := "fetch with compression " + setup.Compression
			if reason := serverLacks(server, setup.Coding, direction); reason != "" && server.Name != "" {
				p.skip(what, reason, "use --server go")
			} else if reason := p.clientLacks(library.Runner.Language, setup.Coding, direction); reason != "" {
				p.skip(what, reason, "use --client go")
			} else {
				whole = append(whole, setup)
			}
		}
	}
	return whole
}

// namesOnly drops the levels, which on the user's own server aren't ours to set or know.
func namesOnly(codings []results.Coding) (names []results.Coding) {
	for _, coding := range codings {
		names = append(names, results.Coding{Compression: coding.Compression})
	}
	return lists.Unique(names)
}

// onTarget returns a payload as the user's own server knows it. An endpoint of an API has its own paths
// there. It fails for one whose route holds an id, where no call to it was recorded.
func (p *Plan) onTarget(payload workload.Payload) (workload.Payload, bool) {
	paths := payload.Recorded
	switch {
	case payload.Route == "":
		return payload, true
	case len(paths) > 0:
	case !strings.Contains(payload.Route, "{"):
		paths = []string{payload.Route}
	default:
		p.skip(payload.Name+" on your server", "its path needs an id", "give that URL as --target, with --endpoint")
		return payload, len(p.workload.Endpoints) == 1
	}
	payload.Paths = slices.Clone(payload.Paths)
	for i := range payload.Paths {
		payload.Paths[i] = paths[i%len(paths)]
	}
	return payload, true
}
