package api

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// graphQLRequest is a request's body, or the same in its query string.
type graphQLRequest struct {
	OperationName string         `json:"operationName"`
	Query         string         `json:"query"`
	Extensions    jsontext.Value `json:"extensions"`
	Variables     jsontext.Value `json:"variables"`
}

var (
	graphQLName    = regexp.MustCompile(`^[_A-Za-z]\w{0,99}$`)
	namedOperation = regexp.MustCompile(`(?m)(?:^|\})\s*(?:query|mutation|subscription)\s+([_A-Za-z]\w*)\s*[({@]`)
	firstField     = regexp.MustCompile(`^\s*(?:(?:query|mutation|subscription)\s*(?:\([^)]*\))?\s*)?\{\s*(?:\w+\s*:\s*)?([_A-Za-z]\w*)\s*[\w({},@]`)
)

// operationName is empty for a call that isn't GraphQL. A batch has the names of its operations.
func operationName(call *Call, address *url.URL) string {
	query := address.Query()
	batch := []graphQLRequest{{OperationName: query.Get("operationName"), Query: query.Get("query"), Extensions: jsontext.Value(query.Get("extensions"))}}
	// A body that doesn't fit isn't GraphQL, and leaves the names empty.
	if body := jsontext.Value(call.Request.trimmed()); body.Kind() == '[' {
		_ = json.Unmarshal(body, &batch)
	} else if body.Kind() == '{' {
		_ = json.Unmarshal(body, &batch[0])
	}
	path := strings.ToLower(address.Path)
	atGraphQL := strings.Contains(path, "graphql") || strings.Contains(path, "gql")
	var names []string
	for _, request := range batch {
		if name := request.name(atGraphQL); graphQLName.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "+")
}

// name is the operation's own, or else that of its first field. Other APIs have a "query" too, which
// holds what their users typed, so it counts only where it reads as GraphQL.
func (r graphQLRequest) name(atGraphQL bool) string {
	named := namedOperation.FindStringSubmatch(r.Query)
	field := firstField.FindStringSubmatch(r.Query)
	switch {
	case r.OperationName != "" && (atGraphQL || named != nil || len(r.Extensions)+len(r.Variables) > 0):
		return r.OperationName
	case named != nil:
		return named[1]
	case field != nil && atGraphQL:
		return field[1]
	default:
		return ""
	}
}
