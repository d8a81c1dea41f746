package grpcapi

import (
	"context"
	"strconv"

	"google.golang.org/grpc/metadata"

	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/metrics"
)

// payloadMethods returns the methods of contract.PayloadsService, by their full names.
func payloadMethods(b *backend.Backend, counts *metrics.Metrics) map[string]*method {
	methods := map[string]*method{}
	for i := range b.Config.Payloads {
		methods[contract.PayloadsService+"Get"+strconv.Itoa(i)] = newMethod(b, counts, contract.Get, func(f *backend.Format) answerer {
			return sampleAnswerer(b.NoCodec, f.Payloads[i])
		})
		methods[contract.PayloadsService+"Accept"+strconv.Itoa(i)] = newMethod(b, counts, contract.Accept, func(f *backend.Format) answerer {
			return acceptAnswerer(b.NoCodec, f.Payloads[i])
		})
	}
	return methods
}

func sampleAnswerer(noCodec *backend.ReplyCache, p *backend.Payload) answerer {
	return func(ctx context.Context, _ []byte, x *call) (any, error) {
		position := "0"
		if values := metadata.ValueFromIncomingContext(ctx, contract.SampleMetadata); len(values) > 0 {
			position = values[0]
		}
		if noCodec != nil {
			return x.kept(noCodec, p.Output, position, func() (any, error) { return p.Sample(position) })
		}
		value, err := p.Sample(position)
		if err != nil {
			return nil, err
		}
		return x.encode(p.Output, value)
	}
}

func acceptAnswerer(noCodec *backend.ReplyCache, p *backend.Payload) answerer {
	return func(_ context.Context, request []byte, x *call) (frame any, err error) {
		if noCodec == nil {
			x.Codec, err = p.Accept(request)
		}
		x.timing = metrics.AppendTiming(x.timing, "decode", x.Codec)
		return keptFrame(nil), err
	}
}
