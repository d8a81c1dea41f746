package schema_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/dynamicpb"

	"whichwire/internal/schema"
)

const orderProto = `syntax = "proto3";
import "google/protobuf/any.proto";
import "google/protobuf/struct.proto";
message Order {
  int64 id = 1;
  optional string note = 2;
  double total = 3;
  repeated Line lines = 4;
  map<string, Line> by_code = 5;
  google.protobuf.Value extra = 6;
  google.protobuf.Any detail = 7;
  oneof payment { google.protobuf.NullValue unpaid = 8; string card = 9; }
}
message Line { string sku = 1; int32 count = 2; }`

func firstMessage(t *testing.T, text string) *schema.Message {
	t.Helper()
	source, err := schema.Compile("test.proto", "test.proto", text, nil)
	if err != nil {
		t.Fatal(err)
	}
	s, err := schema.New(source, source.File.Messages().Get(0))
	if err != nil {
		t.Fatal(err)
	}
	return s.Messages[0]
}

func valueOf(t *testing.T, m *schema.Message, text string) schema.Value {
	t.Helper()
	message := dynamicpb.NewMessage(m.Desc)
	if err := (protojson.UnmarshalOptions{Resolver: m.Source.Types}).Unmarshal([]byte(text), message); err != nil {
		t.Fatal(err)
	}
	v, err := m.FromProto(message)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestDiffSaysWhereAndQuotesNoValue(t *testing.T) {
	order := firstMessage(t, orderProto)
	for _, c := range []struct{ want, got, message string }{
		{`{"id":"9007199254740993"}`, `{"id":"9007199254740992"}`, "Order.id has another value"},
		{`{"total":0.1}`, `{"total":0.10000000000000002}`, "Order.total has another value"},
		{`{"note":""}`, `{}`, "Order.note is missing"},
		{`{}`, `{"note":""}`, "Order.note is set, but wasn't"},
		{`{"unpaid":null}`, `{}`, "Order.unpaid is missing"},
		{`{"lines":[{}]}`, `{"lines":[{},{}]}`, "Order.lines has another length"},
		{`{"lines":[{},{"sku":"secret"}]}`, `{"lines":[{"sku":"secret"},{}]}`, "Order.lines[0].sku has another value"},
		{`{"byCode":{"secret":{}}}`, `{"byCode":{"other":{}}}`, "Order.byCode has other keys"},
		{`{"byCode":{"secret":{"count":1}}}`, `{"byCode":{"secret":{}}}`, "Order.byCode[…].count has another value"},
		{`{"extra":0}`, `{"extra":null}`, "Order.extra is set, but wasn't"},
		{`{"detail":{"@type":"x/Line"}}`, `{"detail":{"@type":"x/Order"}}`, "Order.detail holds another type"},
		{`{"detail":{"@type":"x/Line","count":1}}`, `{"detail":{"@type":"x/Line","count":2}}`, "Order.detail has another value"},
		{`{"total":"NaN"}`, `{"total":"NaN"}`, "<nil>"},
		{`{"extra":null}`, `{}`, "<nil>"},
		{`{"id":0,"lines":[]}`, `{}`, "<nil>"},
	} {
		if got := fmt.Sprint(schema.Diff(order, valueOf(t, order, c.want), valueOf(t, order, c.got))); got != c.message {
			t.Errorf("%s against %s: got %q, want %q", c.want, c.got, got, c.message)
		}
	}
}

func TestDiffIgnoresWhatOnlyTheEncodingDecides(t *testing.T) {
	order := firstMessage(t, orderProto)
	items := func(values ...schema.Value) schema.Value { return schema.Items(values) }
	a, b, line := schema.Text("a"), schema.Text("b"), items(schema.Text("sku"))
	packed := func(body string) schema.Value { return items(schema.Text("x/Line"), schema.Text(body)) }
	for key, pair := range map[string][2]schema.Value{
		"total":  {schema.Float(math.Copysign(0, -1)), schema.SpelledFloat(0, "0.0")},
		"byCode": {items(a, line, b, items()), items(b, items(), a, line)},
		"detail": {packed("\x0a\x01x\x10\x01"), packed("\x10\x01\x0a\x01x")},
	} {
		path, _ := order.FindPath(key)
		if err := schema.Diff(order, items().With(order, path[0], pair[0]), items().With(order, path[0], pair[1])); err != nil {
			t.Error(err)
		}
	}
}

func TestReservedWordsGetASuffix(t *testing.T) {
	var names []string
	for _, f := range firstMessage(t, `syntax = "proto3"; message M { int32 class = 1; int32 fun = 2; }`).Fields {
		names = append(names, f.Ident.Snake, schema.Reserved{"fun"}.Escape(f.Ident.Snake))
	}
	if got := strings.Join(names, " "); got != "class_field class_field fun fun_" {
		t.Errorf("got %s", got)
	}
}
