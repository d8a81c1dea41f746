package workload

import (
	"errors"
	"fmt"
	"maps"
	"mime"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
	"whichwire/runners/go/server/contract"
)

// CheckService finds the mistakes in a Service whose defaults are filled in.
func (w *Workload) CheckService() error {
	s := w.Service
	if err := checkRoutes(s.Routes); err != nil {
		return err
	}
	if s.Paging.Start == s.Paging.Limit {
		return badinput.Errorf("paging: start and limit are both %q; give them different names", s.Paging.Start)
	}
	if s.Paging.DefaultLimit < 0 {
		return badinput.Errorf("paging.default_limit: %d is negative; use 0 for every record", s.Paging.DefaultLimit)
	}
	if s.Envelope != "" && slices.ContainsFunc(w.Record.Fields, func(f *schema.Field) bool { return f.Key == s.Envelope }) {
		return badinput.Errorf("envelope: %q is also a field of the record; choose another key", s.Envelope)
	}
	for mediaType := range s.MediaTypes {
		parsed, parameters, err := mime.ParseMediaType(mediaType)
		if err != nil || len(parameters) > 0 || !strings.Contains(parsed, "/") || strings.Contains(parsed, "*") {
			return badinput.Errorf("media_types: %q isn't a media type; write TYPE/SUBTYPE, with no parameters", mediaType)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Rules)) {
		path, err := w.RulePath(name)
		if err != nil {
			return err
		}
		if err := checkRule(s.Rules[name], path.Last()); err != nil {
			return badinput.Errorf("rules: %s: %w", name, err)
		}
	}
	if s.GRPC.Service == "" {
		if s.GRPC != (GRPC{}) {
			return badinput.Errorf("grpc: methods are mapped but no service is named; add grpc.service")
		}
		return nil
	}
	_, err := w.Methods()
	return err
}

// RulePath resolves a rule's field within a record. It goes on into a wrapper, whose value is what the
// user sees.
func (w *Workload) RulePath(name string) (schema.Path, error) {
	path, err := w.Record.FindPath(name)
	if err != nil {
		return nil, badinput.Errorf("rules: %s: %w", name, err)
	}
	for last := path.Last(); last.Singular() && last.Message != nil && last.Message.Shape == schema.Wrapper; last = path.Last() {
		if slices.Contains(path, last.Message.Fields[0]) {
			break
		}
		path = append(path, last.Message.Fields[0])
	}
	return path, nil
}

var (
	routeSegment = regexp.MustCompile(`^[A-Za-z0-9_~:@,+=-][A-Za-z0-9._~:@,+=-]*$`)
	ownRoutes    = []string{"/healthz", "/metrics"}
)

func checkRoutes(r contract.Routes) error {
	for _, route := range []struct{ operation, path string }{
		{contract.List, r.List}, {contract.Get, r.Get}, {contract.Save, r.Save}, {contract.Validate, r.Validate},
	} {
		if err := checkRoute(route.path, route.operation == contract.Get); err != nil {
			return badinput.Errorf("routes.%s: %q %w", route.operation, route.path, err)
		}
	}
	if r.Save == r.Validate {
		return badinput.Errorf("routes: save and validate are both %q; give them different paths", r.Save)
	}
	return nil
}

func checkRoute(path string, takesKey bool) error {
	segments := strings.Split(path, "/")
	if segments[0] != "" || len(segments) < 2 {
		return errors.New("doesn't start with a slash; write a path such as /records")
	}
	if path == "/" || slices.Contains(ownRoutes, path) {
		return errors.New("is one of the service's own routes; choose another")
	}
	keys := 0
	for _, segment := range segments[1:] {
		if segment == "{id}" {
			keys++
		} else if !routeSegment.MatchString(segment) {
			return fmt.Errorf("has the segment %q; use letters, digits and -._~:@,+= with no query or trailing slash", segment)
		}
	}
	switch {
	case takesKey && keys != 1:
		return errors.New("needs exactly one {id} segment, as in /records/{id}")
	case !takesKey && keys > 0:
		return errors.New("has an {id}, which only get takes; remove it")
	}
	return nil
}

// checkRule refuses a rule that could never apply, since the user would think themselves covered by it.
func checkRule(r contract.Rule, f *schema.Field) error {
	number := !f.IsMap() && (isInteger(f) || schema.IsFloat(f.Kind))
	text := !f.IsMap() && isString(f)
	hasLength := text || !f.Singular() || f.Kind == protoreflect.BytesKind
	switch {
	case (r.MinLength != nil || r.MaxLength != nil) && !hasLength:
		return errors.New("only text, bytes, lists and maps have a length; use min and max for a number")
	case r.MinLength != nil && *r.MinLength < 0, r.MaxLength != nil && *r.MaxLength < 0:
		return errors.New("a length is negative; use 0 or more")
	case r.MinLength != nil && r.MaxLength != nil && *r.MinLength > *r.MaxLength:
		return errors.New("min_length is above max_length; swap them")
	case (r.Min != nil || r.Max != nil) && !number:
		return errors.New("min and max need a number; use min_length and max_length for text")
	case r.Min != nil && r.Max != nil && !(*r.Min <= *r.Max):
		return errors.New("min is above max; swap them")
	case r.Min != nil && *r.Min-*r.Min != 0, r.Max != nil && *r.Max-*r.Max != 0:
		return errors.New("a bound isn't finite; leave it out")
	case r.Pattern != "" && !text:
		return errors.New("pattern needs a text field; remove it")
	}
	if _, err := regexp.Compile(r.Pattern); err != nil {
		return fmt.Errorf("%w; write it in Go's regexp syntax", err)
	}
	for _, value := range r.Allowed {
		if f.IsMap() || !canHold(f, value) {
			return fmt.Errorf("the field can't hold the allowed value %q; list its text, numbers or enum names", value)
		}
	}
	return nil
}

func canHold(f *schema.Field, value string) bool {
	var err error
	switch {
	case f.Enum != nil:
		return slices.ContainsFunc(f.Enum.Values, func(v schema.EnumValue) bool { return v.Name == value })
	case f.Kind == protoreflect.BoolKind:
		return value == "true" || value == "false"
	case schema.IsSigned(f.Kind):
		_, err = strconv.ParseInt(value, 10, 64)
	case schema.IsUnsigned(f.Kind):
		_, err = strconv.ParseUint(value, 10, 64)
	case schema.IsFloat(f.Kind):
		_, err = strconv.ParseFloat(value, 64)
	default:
		return isString(f)
	}
	return err == nil
}
