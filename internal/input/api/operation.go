package api

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/input"
)

// envelope has the members by which GraphQL and JSON-RPC name an operation, in a body or a query string.
type envelope struct {
	OperationName string         `json:"operationName"`
	Query         string         `json:"query"`
	Extensions    jsontext.Value `json:"extensions"`
	Variables     jsontext.Value `json:"variables"`
	DocumentID    any            `json:"documentId"`
	DocID         any            `json:"doc_id"`
	QueryID       any            `json:"queryId"`
	ID            any            `json:"id"`

	JSONRPC jsontext.Value `json:"jsonrpc"`
	Method  any            `json:"method"`
	Params  jsontext.Value `json:"params"`
}

// actionParameters are those in which a query or a form names an operation.
var actionParameters = []string{"action", "Action", "method", "cmd", "op", "operation"}

// unnamed starts the name of a persisted GraphQL document, until nameDocument has seen its replies.
const unnamed = "#"

var (
	graphQLName    = regexp.MustCompile(`^[_A-Za-z]\w{0,99}$`)
	methodName     = regexp.MustCompile(`^[_$A-Za-z][\w./:-]{0,99}$`)
	persistedHash  = regexp.MustCompile(`"sha256Hash"\s*:\s*"(\w+)"`)
	namedOperation = regexp.MustCompile(`(?m)(?:^|\})\s*(?:query|mutation|subscription)\s+([_A-Za-z]\w*)\s*[({@]`)
	firstField     = regexp.MustCompile(`^\s*(?:(?:query|mutation|subscription)\s*(?:\([^)]*\))?\s*)?\{\s*(?:\w+\s*:\s*)?([_A-Za-z]\w*)\s*[\w({},@]`)
)

// operationName tells apart the calls that share a path but not a job. It is empty for most.
func operationName(call *Call, address *url.URL) string {
	parameters := address.Query()
	if call.Request.IsForm() {
		form, _ := url.ParseQuery(string(call.Request.Content)) // it keeps the pairs that it can read
		for name, values := range form {
			parameters[name] = append(parameters[name], values...)
		}
	}
	target := call.RequestHeader.Get("X-Amz-Target") // such as DynamoDB_20120810.GetItem
	name := cmp.Or(asMethod(target[strings.LastIndex(target, ".")+1:]), envelopeNames(call, address, parameters))
	for _, parameter := range actionParameters {
		name = cmp.Or(name, asMethod(parameters.Get(parameter)))
	}
	if call.Reply.IsStream() || call.Request.IsStream() {
		name += " (stream)"
	}
	return strings.TrimSpace(name)
}

// asMethod is empty unless the text reads as a name that a programmer chose.
func asMethod(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("./:$_", r) })
	if !methodName.MatchString(text) || slices.ContainsFunc(words, isID) {
		return ""
	}
	return text
}

// envelopeNames joins the names of a batch.
func envelopeNames(call *Call, address *url.URL, parameters url.Values) string {
	batch := []envelope{{
		OperationName: parameters.Get("operationName"), Query: parameters.Get("query"), Extensions: jsontext.Value(parameters.Get("extensions")),
		DocumentID: cmp.Or(parameters.Get("documentId"), parameters.Get("doc_id"), parameters.Get("queryId"), parameters.Get("id")),
	}}
	// A body that doesn't fit is no envelope, and leaves the names empty.
	if body := jsontext.Value(call.Request.trimmed()); body.Kind() == '[' {
		_ = json.Unmarshal(body, &batch)
	} else if body.Kind() == '{' {
		_ = json.Unmarshal(body, &batch[0])
	}
	path := strings.ToLower(address.Path)
	atGraphQL := strings.Contains(path, "graphql") || strings.Contains(path, "gql")
	var names []string
	for _, request := range batch {
		if name := cmp.Or(request.rpcName(), request.graphQLName(atGraphQL), request.documentName(atGraphQL)); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "+")
}

// rpcName needs more than a "method", which an order or a payment may have too.
func (r envelope) rpcName() string {
	if method, isText := r.Method.(string); isText && len(r.JSONRPC)+len(r.Params) > 0 {
		return asMethod(method)
	}
	return ""
}

// graphQLName is the operation's own, or else that of its first field. Other APIs have a "query" too, which
// holds what their users typed, so it counts only where it reads as GraphQL.
func (r envelope) graphQLName(atGraphQL bool) string {
	named := namedOperation.FindStringSubmatch(r.Query)
	field := firstField.FindStringSubmatch(r.Query)
	switch {
	case graphQLName.MatchString(r.OperationName) && (atGraphQL || named != nil || len(r.Extensions)+len(r.Variables) > 0):
		return r.OperationName
	case named != nil && graphQLName.MatchString(named[1]):
		return named[1]
	case field != nil && atGraphQL && graphQLName.MatchString(field[1]):
		return field[1]
	default:
		return ""
	}
}

// documentName is a digest of a persisted document's id, since the id is a value of the user's.
func (r envelope) documentName(atGraphQL bool) string {
	var ids []any
	if atGraphQL || len(r.Variables) > 0 {
		ids = []any{r.DocumentID, r.DocID, r.QueryID}
	}
	if atGraphQL {
		ids = append(ids, r.ID)
	}
	if hash := persistedHash.FindSubmatch(r.Extensions); hash != nil {
		ids = []any{string(hash[1])}
	}
	for _, id := range ids {
		if id != nil && id != "" {
			return fmt.Sprintf("%s%.3x", unnamed, sha256.Sum256(fmt.Append(nil, id)))
		}
	}
	return ""
}

// nameDocument puts the first field of its replies before a persisted document's digest.
func nameDocument(name string, replies [][]byte) string {
	if !strings.Contains(name, " "+unnamed) {
		return name
	}
	for _, reply := range replies {
		doc, err := input.ParseJSON("", reply)
		if err != nil {
			continue
		}
		if data := doc.Root.Find("data"); data != nil && data.Len() > 0 {
			return strings.Replace(name, " "+unnamed, " "+asMethod(data.First(1)[0].Key)+unnamed, 1)
		}
	}
	return name
}
