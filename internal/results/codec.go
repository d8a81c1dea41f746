package results

// Size is one payload's bytes in one format, from the reference encoder.
type Size struct {
	Payload     string `json:"payload"`
	Format      string `json:"format"`
	Compression string `json:"compression"`
	Level       int    `json:"level"`
	Compressor  string `json:"compressor,omitempty"`
	// AsSent marks JSON with the white space and escapes that were recorded. Other JSON is minified.
	AsSent bool `json:"as_sent,omitempty"`
	// Bytes is the rounded mean over the records, for a payload of single records.
	Bytes int `json:"bytes"`
}

// OtherFields is the Field of the bytes that no listed field takes, such as brackets.
const OtherFields = "(other)"

// MostFields is how many fields each payload but the first lists, so that a large API's file stays small.
func MostFields(payloads int) int { return max(12, 12_000/max(1, payloads)) }

// FieldSize is the share of a payload's uncompressed bytes that one field takes, keys and tags included.
// A format's rows add up to its size. The first payload has rows for every format, and the others for the first.
type FieldSize struct {
	Payload string `json:"payload"`
	Format  string `json:"format"`
	Field   string `json:"field"`
	Bytes   int    `json:"bytes"`
	// CompressedBytes is what the gzipped reply would lose without the field. Only the heaviest fields have it.
	CompressedBytes int `json:"compressed_bytes,omitempty"`
}

// The operations of a Codec row.
const (
	Encode    = "encode"
	Decode    = "decode"
	Peek      = "peek"
	Roundtrip = "roundtrip"
	// Total is encode plus decode, summed launch by launch. It is derived, not run.
	Total = "total"
)

// Codec is the time of one operation in one library. Only verified libraries get rows.
type Codec struct {
	Payload   string   `json:"payload"`
	Language  string   `json:"language"`
	Library   string   `json:"library"`
	Version   string   `json:"version"`
	Format    string   `json:"format"`
	Operation string   `json:"operation"`
	Traits    []string `json:"traits"`

	MedianNS float64 `json:"median_ns"`
	// LowNS and HighNS bound the median at 95%, or are the minimum and maximum where Rough.
	LowNS  float64 `json:"low_ns"`
	HighNS float64 `json:"high_ns"`
	// SamplesNS has one figure per launch.
	SamplesNS []float64 `json:"samples_ns"`
	// Rough marks fewer than six samples.
	Rough bool `json:"rough"`
	// Unsettled marks times that were still falling when warm-up ran out.
	Unsettled bool `json:"unsettled"`
	// Rank counts from 1 within a payload, language and operation. Rows that statistics can't tell
	// apart share one.
	Rank int `json:"rank"`

	// FirstCallNS is the median time of the operation's first call in a new process.
	FirstCallNS float64 `json:"first_call_ns"`
	// Allocs and AllocBytes are per operation, and nil where the runtime can't count them.
	Allocs     *float64 `json:"allocs,omitempty"`
	AllocBytes *float64 `json:"alloc_bytes,omitempty"`
}

// Compressor is the time to compress a payload and to undo that. Compression "none" is a memory copy.
type Compressor struct {
	Payload      string  `json:"payload"`
	Format       string  `json:"format"`
	Compression  string  `json:"compression"`
	Level        int     `json:"level"`
	Compressor   string  `json:"compressor,omitempty"`
	CompressNS   float64 `json:"compress_ns"`
	DecompressNS float64 `json:"decompress_ns"`
}

// Coding returns the row's compression with its level.
func (s Size) Coding() Coding { return Coding{s.Compression, s.Level, s.Compressor} }

// Coding returns the row's compression with its level.
func (c Compressor) Coding() Coding { return Coding{c.Compression, c.Level, c.Compressor} }
