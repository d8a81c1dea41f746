package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/network/target"
)

// request is how one kind of client asks. An empty header isn't sent.
type request struct {
	path                         string
	accept, codings, ifNoneMatch string
}

// reply is an answer, with what was asked for. Its Content is decompressed.
type reply struct {
	api.Call
	asked request
	// fault says why there is no body to read, and is empty where there is one.
	fault    string
	timedOut bool
}

// patience is how long a reply may take. A stream need only start.
func (e *endpoint) patience() time.Duration {
	if e.isStream() {
		return 2 * time.Second
	}
	recorded := time.Duration(e.urls[len(e.urls)-1].last.WaitMS) * time.Millisecond
	return (10*time.Second + 3*recorded).Round(time.Second)
}

func (e *endpoint) get(r request) reply {
	ctx, cancel := context.WithTimeout(e.ctx, e.patience())
	defer cancel()
	header := e.Target.Header.Clone()
	for name, value := range map[string]string{"Accept": r.accept, "Accept-Encoding": r.codings, "If-None-Match": r.ifNoneMatch} {
		header.Del(name)
		if value != "" {
			header.Set(name, value)
		}
	}
	call, err := e.caller.Get(ctx, e.Target.URL(r.path), header, e.isStream())
	answer := reply{Call: call, asked: r}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		answer.timedOut, answer.fault = true, fmt.Sprintf("no whole reply came within %v", e.patience())
	default:
		answer.fault = e.Target.Redact(err.Error())
	}
	if call.Status == 0 && !e.answered && !e.isStream() {
		e.stop(e.Target.Unanswered(err))
	}
	e.answered = true
	e.roundTripMS = cmp.Or(e.roundTripMS, call.RoundTripMS)
	return answer
}

// coding is empty for an uncompressed reply.
func (r reply) coding() string {
	return strings.TrimPrefix(strings.ToLower(r.Reply.ContentEncoding), "identity")
}

func (r reply) etag() string { return r.ReplyHeader.Get("Etag") }

// format is empty for a body in none of our formats.
func (r reply) format() string {
	if name := target.FormatOf(r.Reply.ContentType); name != "" {
		return name
	}
	if r.Reply.IsJSON() {
		return format.JSON
	}
	return ""
}

// describe names the kind of body, with none of the server's own text.
func (r reply) describe() string {
	return cmp.Or(titles[r.format()], "a body in no known format")
}

var titles = map[string]string{
	format.JSON: "JSON", format.ProtoJSON: "ProtoJSON", format.Protobuf: "Protobuf",
	format.FlatBuffers: "FlatBuffers", format.CBOR: "CBOR", format.MessagePack: "MessagePack",
}

// lists reports whether a header of the reply has one of the words.
func (r reply) lists(header string, words ...string) bool {
	for listed := range strings.SplitSeq(strings.Join(r.ReplyHeader.Values(header), ","), ",") {
		if slices.Contains(words, strings.ToLower(strings.TrimSpace(listed))) {
			return true
		}
	}
	return false
}

func wordStatus(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

// read outlines a reply in whichever format it came. The error quotes nothing of it.
func (e *endpoint) read(r reply) (outline, error) {
	if r.fault != "" {
		return nil, errors.New(r.fault)
	}
	f, known := format.Named(r.format())
	content := r.Reply.Content
	switch {
	case len(content) == 0 && f.Name != format.Protobuf:
		return nil, errors.New("the body is empty")
	case !known:
		return nil, errors.New("the Content-Type names neither JSON nor the format that was asked for")
	case f.Name != format.JSON && f.Name != format.ProtoJSON && (api.Body{Content: content}).IsJSON():
		return nil, fmt.Errorf("the body is JSON, though its Content-Type says %s", titles[f.Name])
	case f.Parse == nil:
		return e.readWithSchema(f, content)
	}
	if f.Name == format.JSON {
		content = jsonText(r)
	}
	doc, err := f.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("the body isn't valid %s", titles[f.Name])
	}
	return e.outline(doc.Root), nil
}

// jsonText is what a client would parse. It is empty where the text can't be decoded.
func jsonText(r reply) []byte {
	text, _ := input.Text("reply", r.Reply.Text())
	return []byte(text)
}

// readWithSchema spells the message as the user's JSON does.
func (e *endpoint) readWithSchema(f format.Format, content []byte) (outline, error) {
	const remedy = "if the server has its own .proto, give that as INPUT too"
	if e.message == nil {
		return nil, fmt.Errorf("the body is %s, for which there is no schema", titles[f.Name])
	}
	if f.DecodeNewer != nil {
		if _, unknown, err := f.DecodeNewer(e.message, content); err == nil && len(unknown) > 0 {
			return nil, fmt.Errorf("it has %s, which the schema lacks; %s", some(unknown), remedy)
		}
	}
	value, err := f.Decode(e.message, content)
	if err != nil {
		return nil, fmt.Errorf("the body isn't %s of the type %s; %s", titles[f.Name], e.message.Desc.Name(), remedy)
	}
	json, _ := format.Named(format.JSON)
	text, err := json.Encode(e.message, value)
	if err != nil {
		return nil, errors.New("it holds a value that JSON can't")
	}
	doc, err := input.ParseJSON("reply", text)
	if err != nil {
		return nil, errors.New("it is nested too deeply")
	}
	return e.outline(doc.Root), nil
}

// readBeside outlines a JSON reply for comparing with another. Beside a format with a schema, it goes through
// that schema too, so that both spell alike what the schema can't tell apart.
func (e *endpoint) readBeside(plain, other reply) (outline, error) {
	if f, known := format.Named(other.format()); known && f.Parse == nil && e.message != nil {
		json, _ := format.Named(format.JSON)
		if body, err := e.readWithSchema(json, jsonText(plain)); err == nil {
			return body, nil
		}
	}
	return e.read(plain)
}
