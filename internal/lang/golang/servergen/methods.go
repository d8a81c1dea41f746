package servergen

import (
	"whichwire/internal/schema"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// method writes one entry of binding.Workload's Methods.
func (w *writer) method(forms []form, m workload.Method) {
	plain := plainForm{w.Model}
	w.P("%q: {\nRequest: %s,\nReply: %s,", m.Operation, w.message(m.Request), w.message(m.Reply))
	switch m.Operation {
	case contract.List:
		w.paging(m)
	case contract.Get:
		w.P("Key: func(request any) string {\nv := request.(%s)", plain.messageType(m.Request))
		w.returnKey(plain, m.Request, m.Key)
		w.P("},")
	}
	if len(m.Body) > 0 {
		w.P("Body: binding.Body{\nField: %q,", m.Body[0].Key)
		for _, as := range forms {
			c := as.field(m.Request, m.Body[0], "v", "")
			w.P("%s: func(request any) any {\nif v := request.(%s); %s {", as.name(), as.messageType(m.Request), c.isSet)
			w.P("return %s\n}\nreturn nil\n},", as.pointer(c.element))
		}
		w.P("},")
	}
	if m.Operation != contract.List {
		w.answer(m)
	}
	w.P("},")
}

func (w *writer) paging(m workload.Method) {
	plain := plainForm{w.Model}
	w.P("Paging: func(request any) (start, limit int64, limited bool) {")
	read := func(f *schema.Field, assignment string) {
		if f == nil {
			return
		}
		c := plain.field(m.Request, f, "v", "")
		if c.isSet == "" {
			c.isSet = c.element + " != 0"
		}
		w.P("if v := request.(%s); %s {", plain.messageType(m.Request), c.isSet)
		w.P(assignment+"\n}", c.element)
	}
	read(m.Start, "start = int64(%s)")
	read(m.Limit, "limit, limited = int64(%s), true")
	w.P("return start, limit, limited\n},")
}

func (w *writer) answer(m workload.Method) {
	w.P("Echo: %t,\nAnswer: func(key string, record any) any {", m.Echo)
	defer w.P("},")
	if m.Echo && len(m.Result) == 0 {
		w.P("return record")
		return
	}
	w.P("v := binding.Blank(%s).(*%s)", w.message(m.Reply), w.Type(m.Reply))
	switch {
	case m.Echo:
		w.P("%s = record.(*%s)", w.Select(m.Reply, m.Result[0], "*v"), w.Type(w.Workload.Record))
	case m.KeyReply != nil && m.KeyReply.Optional:
		w.P("%s = &key", w.Select(m.Reply, m.KeyReply, "*v"))
	case m.KeyReply != nil:
		w.P("%s = key", w.Select(m.Reply, m.KeyReply, "*v"))
	}
	w.P("return v")
}
