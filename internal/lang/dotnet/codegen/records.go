package codegen

import (
	"fmt"
	"strings"

	"whichwire/internal/lang/generating/jsonmodel"
	"whichwire/internal/schema"
)

// records writes the server's way to the list: Of finds it, and Page copies the objects above it.
func (g *generator) records() {
	w := g.workload
	list, page := "new[] { root }", "root"
	if len(w.List) > 0 {
		list, page = g.cut(w.Root, w.List, "root")
	}
	g.line("")
	g.line("internal static class Records")
	g.line("{")
	g.line("    public static readonly Message Root = Catalog.Find(%s);", literal(w.Root.Ident.Pascal))
	g.line("")
	g.line("    public static readonly Message Record = Catalog.Find(%s);", literal(w.Record.Ident.Pascal))
	g.line("")
	g.line("    public static sys::Collections.IList? Of(object? root) => %s;", list)
	g.line("")
	g.line("    public static object? Page(object? root, int start, int count) => Of(root) is null ? root : %s;", page)
	g.line("}")
}

// cut returns the list at the end of path from value, whose message is m, and a copy of value with a page of that list.
func (g *generator) cut(m *schema.Message, path schema.Path, value string) (list, page string) {
	f := path[0]
	typed := fmt.Sprintf("((%s)%s)", g.messageType(m).name, value)
	if jsonmodel.IsTree(m) {
		// Only a wrapper that holds itself can be both a tree and on the way to a list.
		return typed + "?.Items", typed + "!.Page(start, count)"
	}
	member := typed
	if m.Shape == schema.Record {
		member += "?." + f.Ident.Pascal
	}
	if len(path) > 1 {
		list, page = g.cut(f.Message, path[1:], member)
	} else {
		list, page = member, "("+member+")!.GetRange(start, count)"
	}
	if m.Shape != schema.Record {
		return list, page
	}
	var members []string
	for _, sibling := range m.Fields {
		content := typed + "!." + sibling.Ident.Pascal
		if sibling == f {
			content = page
		}
		members = append(members, sibling.Ident.Pascal+" = "+content)
	}
	return list, fmt.Sprintf("new %s { %s }", g.messageType(m).name, strings.Join(members, ", "))
}
