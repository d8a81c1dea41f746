package api

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// call reads "METHOD URL REPLY [REQUEST]". A URL that is only a path gets a host.
func call(line string) Call {
	parts := append(strings.Split(line, " "), "")
	if strings.HasPrefix(parts[1], "/") {
		parts[1] = "https://shop.example" + parts[1]
	}
	return Call{
		Method: parts[0], URL: parts[1], Status: 200,
		Reply: Body{Content: []byte(parts[2])}, Request: Body{Content: []byte(strings.ReplaceAll(parts[3], "~", " "))},
	}
}

func names(routes []string, lines ...string) (names []string) {
	var calls []Call
	for _, line := range lines {
		calls = append(calls, call(line))
	}
	for _, e := range Group(calls, routes).Endpoints {
		names = append(names, e.Name)
	}
	slices.Sort(names)
	return names
}

func TestASegmentIsAnIDByItsLook(t *testing.T) {
	for _, id := range []string{
		"7", "3f2504e0-4f89-11d3-9a0c-0305e82c3301", "d41d8cd98f00b204e9800998ecf8427e", "a94a8fe", "cus_9s6XKzkN4", "B-1010", "2024-05-01",
		"ada@example.com", "ada%20lovelace", "01ARZ3NDEKTSV4RRFFQ69G5FAV", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.abc", "dQw4w9WgXcQ", "USD",
		"xKqWpLmZtRvB", "CANARY-token", "52.5,13.4", "my-first-post-2", "%E6%97%A5%E6%9C%AC",
	} {
		if got := names(nil, "GET /api/"+id+"/parts {}"); got[0] != "GET /api/{id}/parts" {
			t.Errorf("%s gives %s", id, got[0])
		}
	}
	for _, word := range []string{"v1", "v2beta1", "2.0", "oauth2", "order-lines", "getUserById", "shop.v1.OrderService", "$batch", "2fa", "s3", "i18n", "feed", "API"} {
		if got := names(nil, "GET /api/"+word+" {}"); got[0] != "GET /api/"+word {
			t.Errorf("%s gives %s", word, got[0])
		}
	}
}

func TestGrouping(t *testing.T) {
	const user, page = `{"age":1,"bio":""}`, `{"items":[{"a":1}]}`
	for name, c := range map[string]struct{ routes, calls, want []string }{
		"slugs that vary": {nil,
			[]string{"GET /users/ada " + user, "GET /users/bob " + user, "GET /users/me " + user, "GET /users/ada/posts " + page, "GET /users/online " + page},
			[]string{"GET /users/me", "GET /users/online", "GET /users/{id}", "GET /users/{id}/posts"}},
		"a slug beside numbers": {nil, []string{"GET /users/ada " + user, "GET /users/7 " + user}, []string{"GET /users/{id}"}},
		"a slug that its reply names": {nil,
			[]string{`GET /repos/ada/engine {"name":"engine","owner":{"login":"Ada"}}`}, []string{"GET /repos/{id}/{id}"}},
		"resources that are alike": {nil,
			[]string{"GET /api/orders " + page, "GET /api/users " + page, "GET /api/carts " + page},
			[]string{"GET /api/carts", "GET /api/orders", "GET /api/users"}},
		"actions that are alike": {nil,
			[]string{"POST /jobs/start " + user, "POST /jobs/stop " + user, "GET /users/1/fans " + page, "GET /users/1/friends " + page},
			[]string{"GET /users/{id}/fans", "GET /users/{id}/friends", "POST /jobs/start", "POST /jobs/stop"}},
		"what surrounds a path": {nil,
			[]string{"GET https://ada:pw@shop.example/a/;jsessionid=x?k=v#f {}", "GET //a {}", "GET /a/7.json {}"}, []string{"GET /a", "GET /a/{id}.json"}},
		"hosts": {nil, []string{"GET /a {}", "GET /b {}", "GET https://ada:pw@other.example/a {}"},
			[]string{"GET /b", "GET other.example/a", "GET shop.example/a"}},
		"given routes": {[]string{"/users/{name}", "/users/me", "/reports/2024"},
			[]string{"GET /users/ada {}", "GET /users/me {}", "GET /reports/2024 {}"}, []string{"GET /reports/2024", "GET /users/me", "GET /users/{name}"}},
		"rare words after a collection": {nil,
			[]string{"GET /projects/zephyr/tasks " + page, "GET /teams/owls " + user, "GET /teams/7 " + user, "GET /teams/slackers " + page, "GET /stats/funnel " + page},
			[]string{"GET /projects/{id}/tasks", "GET /stats/funnel", "GET /teams/{id2}", "GET /teams/{id}"}},
		"hidden words that get other replies": {nil,
			[]string{"GET /user/gizmos/1 " + user, "GET /user/sprockets/1 " + page}, []string{"GET /user/{id2}/{id}", "GET /user/{id}/{id}"}},
		"routes that are words": {nil,
			[]string{"GET /pets/findByTags " + page, "GET /pets/by-breed " + page, "GET /pets/recent " + page, "GET /pets/most_popular_x1 {}", "GET /api/trpc/a.b%2Cpost.byId []"},
			[]string{"GET /api/trpc/a.b,post.byId", "GET /pets/by-breed", "GET /pets/findByTags", "GET /pets/recent", "GET /pets/{id}"}},
		"a route that keeps its words": {[]string{"/teams/*"},
			[]string{"GET /teams/owls " + user, "GET /teams/larks " + user, "GET /teams/7 " + user}, []string{"GET /teams/larks", "GET /teams/owls", "GET /teams/{id}"}},
		"OData": {[]string{"/o/Bins({key})"},
			[]string{"GET /o/Lines(Order=1,No=2)/Item {}", "GET /o/Users%28%27ada%27%29 {}", "GET /o/Nearest() {}", "GET /o/Bins(4) {}"},
			[]string{"GET /o/Bins({key})", "GET /o/Lines({id})/Item", "GET /o/Nearest()", "GET /o/Users({id})"}},
		"methods": {nil,
			[]string{
				`POST / {} [{"jsonrpc":"2.0","method":"eth_getBalance"},{"jsonrpc":"2.0","method":"tools/call"}]`, `POST /pay {} {"method":"card"}`,
				`GET /api.php?action=query {}`, `GET /api.php?action=parse {}`, `GET /api.php?action=9f8e7d6c {}`,
			},
			[]string{"GET /api.php", "GET /api.php parse", "GET /api.php query", "POST / eth_getBalance+tools/call", "POST /pay"}},
		"persisted documents": {nil,
			[]string{
				`GET /graphql?extensions={"persistedQuery":{"sha256Hash":"abc"}} {"data":{"me":1}}`, `POST /graphql {"data":null} {"id":"abc"}`,
				`POST /graphql {"data":{"me":1}} {"id":"abc"}`, `POST /orders {} {"documentId":"abc"}`,
			},
			[]string{"GET /graphql me#ba7816", "POST /graphql me#ba7816", "POST /orders"}},
		"GraphQL": {nil,
			[]string{
				`POST /api {} {"query":"mutation~Pay($a:Int){pay}","operationName":null}`, `POST /graphql {} {"query":"{~me:~viewer{id}}"}`,
				`GET /graphql?operationName=Cart&extensions=%7B%7D {}`, `POST /graphql [] [{"operationName":"B"},{"operationName":"A"}]`,
				`POST /search {} {"query":"query~shoes"}`,
			},
			[]string{"GET /graphql Cart", "POST /api Pay", "POST /graphql A+B", "POST /graphql viewer", "POST /search"}},
	} {
		if diff := cmp.Diff(c.want, names(c.routes, c.calls...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
