package steps

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/bytedance/sonic"
	"github.com/fxamacker/cbor/v2"
	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	goccy "github.com/goccy/go-json"
	vtwrappers "github.com/planetscale/vtprotobuf/types/known/wrapperspb"
	"github.com/vmihailenco/msgpack/v5"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// theStruct stands for the application's own type, and the two messages for the generated one.
type (
	theStruct struct {
		Name string `json:"name"`
	}
	theMessage   = wrapperspb.StringValue
	theVTMessage = vtwrappers.StringValue
)

func toProto(v *theStruct) *theMessage          { return &theMessage{Value: v.Name} }
func fromProto(m *theMessage, v *theStruct)     { v.Name = m.Value }
func toVTProto(v *theStruct) *theVTMessage      { return &theVTMessage{Value: v.Name} }
func fromVTProto(m *theVTMessage, v *theStruct) { v.Name = m.Value }

var (
	theMediaType string
	encode       func(*theStruct) ([]byte, error)
	decode       func([]byte, *theStruct) error
)

// step: negotiate reply
func encodeReply(w http.ResponseWriter, r *http.Request, v *theStruct) ([]byte, error) {
	w.Header().Add("Vary", "Accept")
	if strings.Contains(r.Header.Get("Accept"), theMediaType) {
		w.Header().Set("Content-Type", theMediaType)
		return encode(v)
	}
	w.Header().Set("Content-Type", "application/json")
	return json.Marshal(v)
}

// end of step

// step: negotiate request
func decodeBody(r *http.Request, body []byte, v *theStruct) error {
	if r.Header.Get("Content-Type") == theMediaType {
		return decode(body, v)
	}
	return json.Unmarshal(body, v)
}

// end of step

// step: std encode
func stdEncode(v *theStruct) ([]byte, error) { return json.Marshal(v) }

// end of step

// step: std decode
func stdDecode(data []byte, v *theStruct) error { return json.Unmarshal(data, v) }

// end of step

// step: goccy encode
func goccyEncode(v *theStruct) ([]byte, error) {
	return goccy.MarshalWithOption(v, goccy.DisableHTMLEscape(), goccy.UnorderedMap())
}

// end of step

// step: goccy decode
func goccyDecode(data []byte, v *theStruct) error { return goccy.Unmarshal(data, v) }

// end of step

// step: sonic encode
func sonicEncode(v *theStruct) ([]byte, error) { return sonic.ConfigFastest.Marshal(v) }

// end of step

// step: sonic decode
func sonicDecode(data []byte, v *theStruct) error { return sonic.Unmarshal(data, v) }

// end of step

// step: jsonv2 encode
func jsonv2Encode(v *theStruct) ([]byte, error) {
	return jsonv2.Marshal(v, jsonv2.FormatNilSliceAsNull(true), jsonv2.FormatNilMapAsNull(true), jsonv1.OmitEmptyWithLegacySemantics(true))
}

// end of step

// step: jsonv2 decode
func jsonv2Decode(data []byte, v *theStruct) error { return jsonv2.Unmarshal(data, v) }

// end of step

// step: cbor encode
func cborEncode(v *theStruct) ([]byte, error) { return cbor.Marshal(v) }

// end of step

// step: cbor decode
func cborDecode(data []byte, v *theStruct) error { return cbor.Unmarshal(data, v) }

// end of step

// step: msgpack encode
func msgpackEncode(v *theStruct) ([]byte, error) {
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	encoder.SetCustomStructTag("json")
	encoder.UseCompactInts(true)
	err := encoder.Encode(v)
	return out.Bytes(), err
}

// end of step

// step: msgpack decode
func msgpackDecode(data []byte, v *theStruct) error {
	decoder := msgpack.NewDecoder(bytes.NewReader(data))
	decoder.SetCustomStructTag("json")
	return decoder.Decode(v)
}

// end of step

// step: protobuf encode
func protobufEncode(v *theStruct) ([]byte, error) { return proto.Marshal(toProto(v)) }

// end of step

// step: protobuf decode
func protobufDecode(data []byte, v *theStruct) error {
	var message theMessage
	err := proto.Unmarshal(data, &message)
	fromProto(&message, v)
	return err
}

// end of step

// step: protojson encode
func protojsonEncode(v *theStruct) ([]byte, error) { return protojson.Marshal(toProto(v)) }

// end of step

// step: protojson decode
func protojsonDecode(data []byte, v *theStruct) error {
	var message theMessage
	err := protojson.Unmarshal(data, &message)
	fromProto(&message, v)
	return err
}

// end of step

// step: vt encode
func vtEncode(v *theStruct) ([]byte, error) { return toVTProto(v).MarshalVT() }

// end of step

// step: vt decode
func vtDecode(data []byte, v *theStruct) error {
	var message theVTMessage
	err := message.UnmarshalVT(data)
	fromVTProto(&message, v)
	return err
}

// end of step
