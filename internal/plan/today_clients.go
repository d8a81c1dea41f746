package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/advice"
	"whichwire/internal/format/compress"
	"whichwire/internal/input/api"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

// mostClients bounds the kinds of client that are weighed. Each one doubles the sets of changes.
const mostClients = 4

// findClients takes the clients from the flags, or else from the callers that were recorded.
func (p *Plan) findClients(t *today, given bool) {
	observed, source := p.observedClients(), results.Observed
	t.Clients = observed
	if given || len(observed) == 0 {
		t.Clients, source = nil, givenOrAssumed(given)
		for _, named := range p.stack.Clients {
			client, seen := lists.First(observed, func(c advice.Client) bool { return c.Language == named.Name })
			if !seen {
				client = usualClient(named.Name, t)
			}
			client.Share = named.Share
			t.Clients = append(t.Clients, client)
		}
	}
	shareOut(t.Clients)

	var titles []string
	for _, client := range t.Clients {
		title := client.Kind.Title
		if len(t.Clients) > 1 {
			title += " " + units.Percent(client.Share)
		}
		titles = append(titles, title)
	}
	if t.Clients[0].Kind == &unnamedClient {
		source = results.Assumed
	}
	t.note("client", strings.Join(titles, ", "), source)
}

// usualClient asks for what it does by default, and for whatever the replies are known to arrive in.
func usualClient(language string, t *today) advice.Client {
	kind := cmp.Or(stack.FindClient(language), &stack.Client{Name: language, Title: "your " + language + " client", Asks: []string{"gzip"}})
	client := advice.Client{End: advice.End{Language: language}, Kind: kind, Asks: slices.Clone(kind.Asks)}
	for _, e := range t.Endpoints {
		if e.Direction == results.Reply && e.Coding != results.Uncompressed {
			client.Asks = lists.Unique(append(client.Asks, e.Coding.Compression))
		}
	}
	return client
}

// unnamedClient is a caller whose User-Agent names nothing that we know.
var unnamedClient = stack.Client{Name: lang.Default, Title: "your HTTP client"}

// observedClients joins the callers that are of one kind and ask for the same.
func (p *Plan) observedClients() (clients []advice.Client) {
	for _, caller := range p.workload.Observed.Callers {
		if !caller.HasHeaders {
			continue
		}
		kind, asks := cmp.Or(stack.RecogniseClient(caller.UserAgent), &unnamedClient), askedFor(caller)
		at := slices.IndexFunc(clients, func(c advice.Client) bool { return c.Kind == kind && slices.Equal(c.Asks, asks) })
		if at < 0 {
			at, clients = len(clients), append(clients, advice.Client{End: advice.End{Language: kind.Name}, Kind: kind, Asks: asks})
		}
		clients[at].Share += caller.Share
		clients[at].CacheOff = clients[at].CacheOff || caller.CacheOff
	}
	slices.SortStableFunc(clients, func(a, b advice.Client) int { return cmp.Compare(b.Share, a.Share) })
	return clients[:min(len(clients), mostClients)]
}

// askedFor lists the compressions that an Accept-Encoding allows.
func askedFor(caller api.Caller) (asks []string) {
	allowed := map[string]bool{}
	for item := range strings.SplitSeq(strings.ToLower(caller.AcceptEncoding), ",") {
		name, weight, _ := strings.Cut(strings.ReplaceAll(item, " ", ""), ";q=")
		q, err := strconv.ParseFloat(weight, 64)
		allowed[name] = err != nil || q > 0
	}
	for _, name := range compress.Names()[1:] {
		if isAllowed, named := allowed[name]; isAllowed || !named && allowed["*"] {
			asks = append(asks, name)
		}
	}
	return asks
}

// shareOut makes the shares add up to 1.
func shareOut(clients []advice.Client) {
	var total float64
	for _, client := range clients {
		total += client.Share
	}
	for i := range clients {
		clients[i].Share /= total
	}
}
