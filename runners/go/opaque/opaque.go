// Package opaque converts Any, FieldMask and Duration to and from generic trees in ProtoJSON's notation.
// It refuses a bad value as codec.Require does.
package opaque

import (
	"bytes"
	"encoding/json"
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/tree"
)

var noTypes = NewResolver()

// FormatAny returns the tree of an Any.
func (r *Resolver) FormatAny(d tree.Dialect, url string, value []byte) any {
	x := r.format(&anypb.Any{TypeUrl: url, Value: value})
	if d == tree.JSON {
		return x
	}
	return mapNumbers(x, func(digits any) any {
		if tree.IsInt64(digits) {
			return tree.Int64(digits)
		}
		return tree.Float64(digits)
	})
}

// ParseAny is the inverse of FormatAny.
func (r *Resolver) ParseAny(x any) (url string, value []byte) {
	var packed anypb.Any
	r.parse(x, &packed)
	return packed.TypeUrl, codec.NonNil(packed.Value)
}

// FormatDuration returns text such as "1.5s".
func FormatDuration(seconds int64, nanos int32) any {
	return noTypes.format(&durationpb.Duration{Seconds: seconds, Nanos: nanos})
}

// ParseDuration is the inverse of FormatDuration.
func ParseDuration(x any) (seconds int64, nanos int32) {
	var duration durationpb.Duration
	noTypes.parse(x, &duration)
	return duration.Seconds, duration.Nanos
}

// FormatFieldMask returns the paths as one text.
func FormatFieldMask(paths []string) any { return noTypes.format(&fieldmaskpb.FieldMask{Paths: paths}) }

// ParseFieldMask is the inverse of FormatFieldMask.
func ParseFieldMask(x any) []string {
	var mask fieldmaskpb.FieldMask
	noTypes.parse(x, &mask)
	return mask.Paths
}

func (r *Resolver) format(message proto.Message) (x any) {
	text, err := protojson.MarshalOptions{Resolver: r}.Marshal(message)
	codec.Require(err)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	codec.Require(decoder.Decode(&x))
	return x
}

func (r *Resolver) parse(x any, into proto.Message) {
	text, err := json.Marshal(x)
	codec.Require(err)
	codec.Require(protojson.UnmarshalOptions{Resolver: r}.Unmarshal(text, into))
}

// mapNumbers replaces the digits in a tree, in place.
func mapNumbers(x any, replace func(digits any) any) any {
	switch x := x.(type) {
	case fmt.Stringer:
		return replace(x)
	case []any:
		for i, item := range x {
			x[i] = mapNumbers(item, replace)
		}
	case map[string]any:
		for key, item := range x {
			x[key] = mapNumbers(item, replace)
		}
	}
	return x
}
