package plan

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"whichwire/internal/format/compress"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
	"whichwire/runners/go/server/contract"
)

// Pressure is the load that the user asks for.
type Pressure struct {
	Demand  load.Demand
	Options load.Options
	NoFloor bool
}

// Load drives the server with each format's usual library, or with those that the filter names.
func (p *Plan) Load(pressure Pressure) error {
	settings, err := p.checkedSettings(pressure)
	if err != nil {
		return err
	}
	if p.stack.Target != nil {
		return p.inOrder(func() error { return p.loadTarget(pressure, settings) })
	}
	if slices.ContainsFunc(settings, func(s load.Setting) bool { return s.Transport == results.GRPC }) {
		// Every transport then meets the same build of the service.
		p.stack.Service.GRPCListen = ":0"
	}
	var server serverEnd
	drive := func() error {
		if server.Language.Server == nil {
			p.skip("load with the "+server.Language.Name+" server", "there is no "+server.Language.Name+" server", "use --server go")
		}
		if len(server.Info.Libraries) == 0 {
			return nil
		}
		if err := p.checkServerLibraries(server); err != nil {
			return err
		}
		var tests []load.Test
		for _, setting := range settings {
			tests = append(tests, p.test(server, setting, p.usualVariants(server, setting), pressure))
		}
		return p.drive(server, pressure.Options, tests)
	}
	return p.inOrder(func() error { return p.build(nil, &server) }, drive)
}

// checkedSettings checks the load's flags, and returns what they come to.
func (p *Plan) checkedSettings(pressure Pressure) ([]load.Setting, error) {
	if service := p.stack.Service; p.stack.Target != nil && service.Store+service.Router != "" {
		return nil, badinput.Errorf("--store and --router shape the built-in service, which --target replaces; leave them out")
	}
	if err := pressure.Options.Check(pressure.Demand.Overrides); err != nil {
		return nil, err
	}
	return load.Settings(p.workload, pressure.Demand)
}

// BrokenThreshold returns an error if a load that has been run broke a threshold.
func (p *Plan) BrokenThreshold(pressure Pressure) error {
	settings, _ := load.Settings(p.workload, pressure.Demand) // the run has reported any error
	return load.BrokenThreshold(settings, p.Rows)
}

func (p *Plan) checkServerLibraries(server serverEnd) error {
	known := libraryNames(server.End)
	var usable, failed bool
	for _, name := range p.filters.Libraries {
		failures := slices.DeleteFunc(slices.Clone(server.failed), func(f results.Failed) bool {
			return name != AllLibraries && f.What != server.Language.Name+" "+name
		})
		library, found := server.Find(name)
		p.Rows.Add(results.Rows{Failed: failures})
		usable, failed = usable || name == AllLibraries || found && p.filters.Formats.Allows(library.Format), failed || len(failures) > 0
		if !found && name != AllLibraries && len(failures) == 0 {
			return badinput.Errorf("--library %s: the %s server has no such library; choose from %s", name, server.Language.Name, strings.Join(known, ", "))
		}
	}
	if len(p.filters.Libraries) > 0 && !usable && !failed {
		return badinput.Errorf("--format and --library: no library is in both; leave one of them out")
	}
	return nil
}

func (p *Plan) usualVariants(server serverEnd, setting load.Setting) (variants []load.Variant) {
	p.noteLackingFormats(server.End, "server")
	for _, coding := range p.filters.askedOrNone(server.Language.Server.Codings) {
		for _, f := range p.filters.formats() {
			libraries, named := p.usualOrNamed(server.End, f.Name, setting.Payloads...)
			for _, library := range libraries {
				if named || len(p.filters.Libraries) == 0 {
					variants = append(variants, load.Variant{Setup: results.Setup{Format: f.Name, Coding: coding, ServerLibrary: library}})
				}
			}
		}
	}
	return variants
}

// test keeps the variants that the server can run in a setting, names the others, and adds a handler with
// no codec for each format. A variant with no transport or objects takes the setting's.
func (p *Plan) test(server serverEnd, setting load.Setting, variants []load.Variant, pressure Pressure) load.Test {
	test := load.Test{Setting: setting}
	var floors []load.Variant
	for _, v := range variants {
		v.Transport, v.Objects = cmp.Or(v.Transport, setting.Transport), cmp.Or(v.Objects, p.stack.Service.Objects, setting.Objects, p.objects())
		if what, reason := p.refusal(server, setting, v); reason != "" {
			p.skip("load "+what, reason, "use --server go")
			continue
		}
		test.Variants = append(test.Variants, v)
		floor := results.Setup{Format: v.Format, Transport: setting.Transport, Coding: results.Uncompressed, ServerLibrary: results.FloorLibrary}
		floors = append(floors, load.Variant{Setup: floor, Objects: test.Variants[0].Objects})
	}
	if o := pressure.Options; !pressure.NoFloor && o.CapacityP99 == 0 && o.Engine == nil && slices.Contains(server.Features, contract.FeatureFloor) {
		test.Variants = append(test.Variants, floors...)
	}
	test.Variants = lists.Unique(test.Variants)
	return test
}

// objects is what the server's code holds, unless a scenario says otherwise.
func (p *Plan) objects() string {
	return cmp.Or(p.stack.Service.Objects, p.workload.Objects, results.Plain)
}

func (p *Plan) refusal(server serverEnd, setting load.Setting, v load.Variant) (what, reason string) {
	lacks := func(thing string) string {
		return fmt.Sprintf("the %s server doesn't offer %s", server.Language.Name, thing)
	}
	if library, _ := server.Find(v.ServerLibrary); library.Runner != nil {
		return "with " + v.ServerLibrary, lacks(v.ServerLibrary)
	}
	if !slices.Contains(server.Transports, v.Transport) && (v.Transport != results.GRPC || !server.Language.Server.GRPC) {
		return "over " + v.Transport, lacks(v.Transport)
	}
	if v.Transport == results.GRPC && !grpcCarries(v.Coding) {
		return "with " + v.Compression + " over grpc", "gRPC's only usual compression is gzip"
	}
	for operation := range strings.SplitSeq(setting.Operation, "+") {
		direction := results.Request
		if operation == contract.List || operation == contract.Get {
			direction = results.Reply
		}
		if !slices.Contains(server.Operations, operation) {
			return "of " + operation, lacks(operation)
		}
		if reason := serverLacks(server.Language, v.Coding, direction); reason != "" && (p.stack.Service.Proxy == "" || direction == results.Request) {
			return fmt.Sprint("with ", v.Coding), reason
		}
	}
	return "", ""
}

func grpcCarries(coding results.Coding) bool {
	return coding.Compression == compress.None || coding.Compression == "gzip"
}

func (p *Plan) drive(server serverEnd, options load.Options, tests []load.Test) error {
	options.Service, options.ServiceBytes = p.stack.Service, server.peakBytes
	return p.keep(p.stages.load(p.ctx, p.workload, p.common, options, tests))
}

// loadTarget drives the user's own server. It gets only reads, unless the user names another operation.
func (p *Plan) loadTarget(pressure Pressure, settings []load.Setting) error {
	asked := pressure.Demand.Overrides.Operations
	var tests []load.Test
	for _, setting := range settings {
		if setting.Operation == contract.Save && !slices.Contains(asked, contract.Save) {
			p.skip("load: save to "+p.stack.Target.String(), "saves go to your own server only when asked for by name", "add --operation save")
		} else if setting = p.settingOnTarget(setting, slices.Contains(asked, contract.Save)); len(setting.Payloads) > 0 {
			tests = append(tests, load.Test{Setting: setting, Variants: p.targetVariants(setting)})
		}
	}
	options := pressure.Options
	options.Target = p.stack.Target
	return p.keep(p.stages.load(p.ctx, p.workload, p.common, options, tests))
}

func (p *Plan) settingOnTarget(setting load.Setting, writes bool) load.Setting {
	all, weights := setting.Payloads, setting.Weights
	setting.Payloads, setting.Weights = nil, nil
	var operations []string
	for i, payload := range all {
		reads := payload.Direction != results.Request && cmp.Or(payload.Method, http.MethodGet) == http.MethodGet
		switch {
		case !reads && !writes:
			p.skip("load: "+payload.Name+" on your server", "your server gets only GETs unless you ask for more", "add --operation save")
		case !reads && payload.Direction != results.Request: // the call is replayed by its request body
		default:
			if payload, known := p.onTarget(payload); known {
				setting.Payloads, operations = append(setting.Payloads, payload), append(operations, payload.Operation)
				setting.Weights = append(setting.Weights, weights[min(i, len(weights)):min(i+1, len(weights))]...)
			}
		}
	}
	if len(weights) > 0 {
		setting.Operation = strings.Join(lists.Unique(operations), "+")
	}
	return setting
}

// targetVariants has a blank format or compression where a URL is to be taken as it is.
func (p *Plan) targetVariants(setting load.Setting) (variants []load.Variant) {
	formats, codings := lists.Or(p.filters.Formats, ""), lists.Or(namesOnly(p.filters.Codings), results.Coding{})
	if p.workload != nil {
		formats = nil
		for _, f := range p.filters.formats() {
			formats = append(formats, f.Name)
		}
		codings[0].Compression = cmp.Or(codings[0].Compression, compress.None)
	}
	for _, format := range formats {
		for _, coding := range codings {
			variants = append(variants, load.Variant{Setup: results.Setup{Format: format, Transport: setting.Transport, Coding: coding, ServerLibrary: target.Name}})
		}
	}
	return variants
}
