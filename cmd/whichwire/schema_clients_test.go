package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"whichwire/internal/testkit/clitest"
)

func (f schemaFolder) remove(name string) {
	f.Helper()
	if err := os.Remove(filepath.Join(f.dir, name)); err != nil {
		f.Fatal(err)
	}
}

func TestASampleWithNoFieldsReplacesNothing(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.add(`{"id":1}`)
	before := f.read("schema.proto")
	for _, sample := range []string{`[]`, `[{}]`, `[[]]`, `null`, capture(`/other []`)} {
		f.give("sample.json", sample).BadInput(t, "nothing was written", "--fresh")
	}
	f.holds("schema.proto", before)
}

func TestALinkedSchemaStaysLinked(t *testing.T) {
	t.Parallel()
	shared, f := newSchemaFolder(t), newSchemaFolder(t)
	shared.add(`{"id":1}`)
	for _, name := range []string{"schema.proto", "schema.fbs"} {
		if err := os.Symlink(filepath.Join(shared.dir, name), filepath.Join(f.dir, name)); err != nil {
			t.Skip(err)
		}
	}
	f.add(`{"id":1,"coupon":"x"}`)
	contains(t, shared.read("schema.proto"), "coupon = 2;")
	f.add(`{"other":1}`, "--fresh")
	contains(t, shared.read("schema.fbs"), "other:int;")
}

func TestADeletedFieldsNumberIsReserved(t *testing.T) {
	t.Parallel()
	for _, lost := range []string{"schema.fbs", "schema.lock"} {
		f := newSchemaFolder(t)
		f.add(`{"id":1,"name":"a","zip":"b"}`)
		f.edit("schema.proto", "  string name = 2;\n  string zip = 3;\n", "")
		f.remove(lost)
		f.add(`{"id":1,"coupon":"x"}`)
		contains(t, f.read("schema.proto"), "reserved 2;\n  reserved 3;\n  optional string coupon = 4;")
	}
}

func TestADamagedLockIsRefused(t *testing.T) {
	t.Parallel()
	f := newSchemaFolder(t)
	f.add(`{"id":1}`)
	f.edit("schema.lock", "Root 1", "<<<<<<< HEAD")
	f.give("sample.json", `{"id":1}`).BadInput(t, "schema.lock:2", "isn't a field number")
}

func TestEndpointsOfOneNameKeepTheirOwnMessages(t *testing.T) {
	t.Parallel()
	const dashed, scored = `/user-list {"dash":true}`, `/user_list {"score":true}`
	f, reversed := newSchemaFolder(t), newSchemaFolder(t)
	f.give("1.har", capture(dashed, scored, scored)).OK(t)
	reversed.give("1.har", capture(scored, dashed, dashed)).OK(t)
	f.holds("schema.proto", reversed.read("schema.proto"))

	unmarked := f.copy()
	unmarked.remove("schema.lock")
	unmarked.edit("schema.proto", "GetUserListReply2", "GetUserListReplyGetUserListReply")
	for _, mark := range regexp.MustCompile(`// whichwire:endpoint.*\n`).FindAllString(f.read("schema.proto"), -1) {
		unmarked.edit("schema.proto", mark, "")
	}
	for _, kept := range []schemaFolder{f, unmarked} {
		kept.give("2.har", capture(`/user_list {"score":true,"next":"x"}`)).OK(t)
		contains(t, kept.read("schema.proto"), "bool dash = 1;\n}", "bool score = 1;\n  optional string next = 2;")
	}

	later := newSchemaFolder(t)
	later.give("1.har", capture(dashed, `/status {"up":true}`)).OK(t)
	later.give("2.har", capture(scored, `/status {"up":true}`)).OK(t)
	contains(t, later.read("schema.proto"), "bool dash = 1;\n}", "bool score = 1;\n}")
}

func TestIdsAndTimesHaveRoomToGrowInANewSchemaOnly(t *testing.T) {
	t.Parallel()
	const sample = `{"id":1,"userIds":[2],"created_at":3,"seen":1700000000,"width":4,"paid":5}`
	f := newSchemaFolder(t)
	f.add(sample)
	contains(t, f.read("schema.proto"), "int64 id", "int64 user_ids", "int64 created_at", "int64 seen", "int32 width", "int32 paid")
	f.edit("schema.proto", "int64", "int32")
	f.edit("schema.fbs", "long", "int")
	before := f.copy()
	f.add(sample)
	f.holds("schema.proto", before.read("schema.proto"))
	f.holds("schema.fbs", before.read("schema.fbs"))
}

func TestLabelsAreAMap(t *testing.T) {
	t.Parallel()
	for sample, want := range map[string]string{
		`{"result":[{"metric":{"code":"200"},"value":[1.5,"1"]}]}`: "map<string, string> metric",
		`{"data":[{"__name__":"up","job":"api"}]}`:                 "map<string, string> entries",
		`{"selector":{"matchLabels":{"app":"web"}}}`:               "map<string, string> match_labels",
		`{"metric":{"name":"up","unit":"s"},"value":1}`:            "Metric metric",
		`{"labels":[{"name":"bug","color":"red"}]}`:                "repeated Label labels",
	} {
		proto, _ := schemaOf(t, clitest.File(t, "reply.json", sample))
		contains(t, proto, want)
	}
}
