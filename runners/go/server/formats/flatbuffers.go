package formats

import (
	"whichwire/runners/go/codec"
	"whichwire/runners/go/flat"
)

func viewFlatBuffer(m *codec.Message, body []byte) (any, error) {
	if err := m.Flat.Layout.Verify(body); err != nil {
		return nil, err
	}
	table := flat.Open(body)
	return &table, nil
}
