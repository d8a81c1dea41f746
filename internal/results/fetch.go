package results

// Fetch is the time from sending a request to holding decoded values.
type Fetch struct {
	Payload string `json:"payload"`
	Format  string `json:"format"`
	// Library is the client's.
	Library       string `json:"library"`
	ServerLibrary string `json:"server_library"`
	Compression   string `json:"compression"`
	Level         int    `json:"level"`
	Compressor    string `json:"compressor,omitempty"`
	Handling
	Transport  string `json:"transport,omitempty"`
	Direction  string `json:"direction,omitempty"`
	Network    string `json:"network"`
	Connection string `json:"connection"` // cold or warm
	TLS        bool   `json:"tls"`
	Server     string `json:"server"` // a language, or "target"
	Client     string `json:"client"`
	Bytes      int    `json:"bytes"`
	// HeaderBytes is the size of the reply's HTTP/1.1 headers, where it was counted.
	HeaderBytes int `json:"header_bytes,omitempty"`

	MedianMS  float64   `json:"median_ms"`
	LowMS     float64   `json:"low_ms"`
	HighMS    float64   `json:"high_ms"`
	SamplesMS []float64 `json:"samples_ms"`
	Phases    Phases    `json:"phases"`
	// RequestMS is the time until the whole body has arrived, before decompressing and decoding.
	RequestMS float64 `json:"request_ms"`
	// Estimated is true where any part was modelled, not measured. Estimate then says which.
	Estimated bool   `json:"estimated"`
	Estimate  string `json:"estimate,omitempty"`
	// Approximate marks a link with loss, and Rough marks fewer than six samples.
	Approximate bool `json:"approximate"`
	Rough       bool `json:"rough"`

	Link Link `json:"link"`
}

// TargetServer is the Server of a row that was measured on the user's own.
const TargetServer = "target"

// Setup returns what the row measured.
func (f Fetch) Setup() Setup {
	return Setup{f.Format, f.Transport, Coding{f.Compression, f.Level, f.Compressor}, f.ServerLibrary, f.Library, f.Handling}
}

// Phases splits a fetch's median. The parts add up to it.
type Phases struct {
	ConnectMS float64 `json:"connect_ms"`
	TLSMS     float64 `json:"tls_ms"`
	// EncodeMS is the sender's encoding and compressing.
	EncodeMS     float64 `json:"encode_ms"`
	TransferMS   float64 `json:"transfer_ms"`
	DecompressMS float64 `json:"decompress_ms"`
	DecodeMS     float64 `json:"decode_ms"`
}

// Link holds a network's figures. All are zero for loopback.
type Link struct {
	DownKbps    float64 `json:"down_kbps"`
	UpKbps      float64 `json:"up_kbps"`
	RTTMS       float64 `json:"rtt_ms"`
	LossPercent float64 `json:"loss_percent"`
}
