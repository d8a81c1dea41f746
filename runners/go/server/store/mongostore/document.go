package mongostore

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"
)

// MongoDB's documented limits, less what our own members take. Extended JSON isn't used to get here:
// it would give meaning to a user's keys such as $date, and round large integers.
const (
	maxDepth = 99
	maxBytes = 16<<20 - 4096
)

// fromJSON converts a JSON value without losing a digit.
func fromJSON(data []byte) (bson.RawValue, error) {
	kind, value, err := appendBSON(nil, jsontext.NewDecoder(bytes.NewBuffer(data)))
	if err == nil && len(value) > maxBytes {
		err = errors.New("MongoDB takes at most 16 MiB in a document")
	}
	return bson.RawValue{Type: kind, Value: value}, err
}

func appendBSON(dst []byte, in *jsontext.Decoder) (bson.Type, []byte, error) {
	token, err := in.ReadToken()
	if err != nil {
		return 0, nil, err
	}
	switch token.Kind() {
	case 'n':
		return bson.TypeNull, dst, nil
	case 't', 'f':
		return bson.TypeBoolean, bsoncore.AppendBoolean(dst, token.Bool()), nil
	case '"':
		return bson.TypeString, bsoncore.AppendString(dst, token.String()), nil
	case '0':
		return appendNumber(dst, token.String())
	case '{':
		dst, err = appendMembers(dst, in, '}')
		return bson.TypeEmbeddedDocument, dst, err
	default:
		dst, err = appendMembers(dst, in, ']')
		return bson.TypeArray, dst, err
	}
}

func appendNumber(dst []byte, text string) (bson.Type, []byte, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && text != "-0" {
		return bson.TypeInt64, bsoncore.AppendInt64(dst, n), nil
	}
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		decimal, err := bson.ParseDecimal128(text)
		high, low := decimal.GetBytes()
		return bson.TypeDecimal128, bsoncore.AppendDecimal128(dst, high, low), err
	}
	x, err := strconv.ParseFloat(text, 64)
	return bson.TypeDouble, bsoncore.AppendDouble(dst, x), err
}

func appendMembers(dst []byte, in *jsontext.Decoder, end jsontext.Kind) ([]byte, error) {
	if in.StackDepth() > maxDepth {
		return nil, errors.New("MongoDB takes at most 100 levels of nesting")
	}
	start, dst := bsoncore.AppendDocumentStart(dst)
	for i := 0; in.PeekKind() != end; i++ {
		name := strconv.Itoa(i)
		if end == '}' {
			token, err := in.ReadToken()
			if err != nil {
				return nil, err
			}
			name = escapeKey(token.String())
		}
		header := len(dst)
		kind, grown, err := appendBSON(bsoncore.AppendHeader(dst, 0, name), in)
		if err != nil {
			return nil, err
		}
		dst, grown[header] = grown, byte(kind)
	}
	if _, err := in.ReadToken(); err != nil {
		return nil, err
	}
	return bsoncore.AppendDocumentEnd(dst, start)
}

// escapeKey marks with a leading % the keys that BSON can't hold or that MongoDB would interpret.
func escapeKey(key string) string {
	if strings.HasPrefix(key, "$") || strings.HasPrefix(key, "%") || strings.Contains(key, "\x00") {
		return "%" + url.QueryEscape(key)
	}
	return key
}

func unescapeKey(name string) string {
	if escaped, marked := strings.CutPrefix(name, "%"); marked {
		if key, err := url.QueryUnescape(escaped); err == nil {
			return key
		}
	}
	return name
}

// appendJSON undoes fromJSON. It also takes the 32-bit integers that MongoDB's shell writes.
func appendJSON(dst []byte, value bson.RawValue) ([]byte, error) {
	switch value.Type {
	case bson.TypeNull:
		return append(dst, "null"...), nil
	case bson.TypeBoolean:
		return strconv.AppendBool(dst, value.Boolean()), nil
	case bson.TypeString:
		return jsontext.AppendQuote(dst, value.StringValue())
	case bson.TypeInt32, bson.TypeInt64:
		return strconv.AppendInt(dst, value.AsInt64(), 10), nil
	case bson.TypeDecimal128:
		return append(dst, value.Decimal128().String()...), nil
	case bson.TypeDouble:
		if x := value.Double(); x == math.Trunc(x) && math.Abs(x) < 1<<53 {
			return strconv.AppendFloat(dst, x, 'f', -1, 64), nil
		}
		return strconv.AppendFloat(dst, value.Double(), 'g', -1, 64), nil
	case bson.TypeEmbeddedDocument:
		return appendJSONMembers(dst, value.Value, '{', '}')
	case bson.TypeArray:
		return appendJSONMembers(dst, value.Value, '[', ']')
	default:
		return nil, fmt.Errorf("it holds a %s, which JSON has no form for", value.Type)
	}
}

func appendJSONMembers(dst []byte, document bson.Raw, start, end byte) ([]byte, error) {
	members, err := document.Elements()
	if err != nil {
		return nil, err
	}
	dst = append(dst, start)
	for i, member := range members {
		if i > 0 {
			dst = append(dst, ',')
		}
		if start == '{' {
			if dst, err = jsontext.AppendQuote(dst, unescapeKey(member.Key())); err != nil {
				return nil, err
			}
			dst = append(dst, ':')
		}
		if dst, err = appendJSON(dst, member.Value()); err != nil {
			return nil, err
		}
	}
	return append(dst, end), nil
}
