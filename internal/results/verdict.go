package results

// Question is the user's situation, which the verdict starts from.
type Question struct {
	Payload string `json:"payload"`
	Server  string `json:"server"`
	Client  string `json:"client"`
	Network string `json:"network"`
	// ServerLibrary, ClientLibrary and Compression are what the user runs today.
	ServerLibrary string `json:"server_library"`
	ClientLibrary string `json:"client_library"`
	Compression   string `json:"compression"`
	// Traffic is in requests per second, and 0 when the user gave none.
	Traffic float64 `json:"traffic"`
	// Margin is the fraction by which a costlier step must beat the best cheaper one.
	Margin float64 `json:"margin"`
}

// The goals of an Advice.
const (
	GoalLatency   = "latency"
	GoalServerCPU = "server-cpu"
	GoalBytes     = "bytes"
)

// The kinds of advice, in order of effort.
const (
	Stay          = "stay"
	Compress      = "compress"
	SwitchLibrary = "switch-library"
	Migrate       = "migrate"
)

// Advice is the verdict for one goal.
type Advice struct {
	Goal   string `json:"goal"`
	Advice string `json:"advice"`
	Format string `json:"format"`
	// Library is the client's for latency, where ServerLibrary is set too, and the server's otherwise.
	Library       string `json:"library"`
	ServerLibrary string `json:"server_library,omitempty"`
	Compression   string `json:"compression"`
	// Text opens with the advice as one short sentence.
	Text string `json:"text"`

	// Steps has one option for each level of effort, today's first. Unit is ms, us or bytes.
	Steps []Step `json:"steps"`
	Unit  string `json:"unit"`
	// Conditions say what would change the answer, and Caveats how far to trust it.
	Conditions []string `json:"conditions"`
	Caveats    []string `json:"caveats"`
	// BreakEvenKbps is the bandwidth above which compressing costs more time than it saves.
	BreakEvenKbps float64 `json:"break_even_kbps,omitempty"`
	// CoresSaved and MonthlyGBSaved need the question's Traffic. A cost is negative.
	CoresSaved     *float64 `json:"cores_saved,omitempty"`
	MonthlyGBSaved *float64 `json:"monthly_gb_saved,omitempty"`
}

// Step is one option that the verdict weighed.
type Step struct {
	Advice      string  `json:"advice"`
	Format      string  `json:"format"`
	Library     string  `json:"library"`
	Compression string  `json:"compression"`
	Value       float64 `json:"value"`
}
