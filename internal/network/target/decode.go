package target

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"whichwire/internal/format"
	"whichwire/internal/input"
	"whichwire/internal/input/bind"
	"whichwire/internal/schema"
)

// readJSON reads a reply as it would be read from a file.
func readJSON(body []byte) (*input.Document, error) {
	return input.Parse("reply.json", body, input.Options{})
}

// checkDecodes holds the reply to the payload's type, as far as a real client would.
func (p *prober) checkDecodes(offer *Offer) *refusal {
	f, known := format.Named(offer.Format)
	if p.Workload == nil || !known {
		return nil
	}
	offer.Decodable = true
	var unknown []string
	var err error
	if f.Name == format.JSON {
		unknown, err = p.checkJSON(offer)
	} else {
		unknown, err = UnknownFields(f, p.Payload.Message, offer.Body)
	}
	if err != nil {
		// What follows the semicolon is advice on mending a file.
		cause, _, _ := strings.Cut(p.target.Redact(err.Error()), "; ")
		return &refusal{
			reason: fmt.Sprintf("the body doesn't decode as %s of the input's type: %s", f.Name, cause),
			remedy: "give an INPUT with the server's schema, or none to time the transfer alone"}
	}
	if len(unknown) > 0 {
		offer.warn("unknown-key", "Your server's reply has %s, which the input lacks. Its bytes count, but decoders skip it.", some(unknown))
	}
	return nil
}

func (p *prober) checkJSON(offer *Offer) ([]string, error) {
	doc, err := readJSON(offer.Body)
	if err != nil {
		return nil, err
	}
	offer.Decodable = jsontext.Value(offer.Body).IsValid(jsontext.AllowDuplicateNames(true))
	if inner := doc.Root.Find(p.Workload.Unwrap); inner != nil && p.Workload.Unwrap != "" {
		doc.Root, offer.Decodable = *inner, false
	}
	return unknownKeys(doc, p.Payload.Message)
}

// The Protobuf decoders stop at the first field that they don't know.
var firstUnknown = regexp.MustCompile(`unknown field (".*")|(field number \d+)`)

// UnknownFields decodes a reply, and names what it holds beyond the schema.
func UnknownFields(f format.Format, m *schema.Message, body []byte) ([]string, error) {
	if f.Parse != nil {
		doc, err := f.Parse(body)
		if err != nil {
			return nil, err
		}
		return unknownKeys(doc, m)
	}
	_, strictErr := f.Decode(m, body)
	name := firstUnknown.FindStringSubmatch(fmt.Sprint(strictErr))
	if name == nil {
		return nil, strictErr
	}
	unmarshal := proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal
	if f.Name == format.ProtoJSON {
		unmarshal = protojson.UnmarshalOptions{DiscardUnknown: true, Resolver: m.Source.Types}.Unmarshal
	}
	known := dynamicpb.NewMessage(m.Desc)
	if err := unmarshal(body, known); err != nil {
		return nil, err
	}
	if proto.Size(known) == 0 {
		return nil, errors.New("it has none of the input's fields")
	}
	return []string{name[1] + name[2]}, nil
}

func unknownKeys(doc *input.Document, m *schema.Message) ([]string, error) {
	keys, err := bind.UnknownKeys(doc, m)
	for i, key := range keys {
		keys[i] = fmt.Sprintf("%.40q", key)
	}
	return keys, err
}

func some(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}
