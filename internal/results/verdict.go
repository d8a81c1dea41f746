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

	// The rest is empty in files that predate the recommendation.
	Format    string `json:"format,omitempty"`
	Level     int    `json:"level,omitempty"`
	Direction string `json:"direction,omitempty"`
	Objects   string `json:"objects,omitempty"`
	// Clients has every client, the largest share first. Client and ClientLibrary repeat the first.
	Clients []Client `json:"clients,omitempty"`
	// Framework is what the server is built on, such as Express.
	Framework string `json:"framework,omitempty"`
	// Goal is GoalWait or GoalCost, and empty where both count.
	Goal string `json:"goal,omitempty"`
	// PriceCPU is in dollars a core-hour, and PriceEgress in dollars a gigabyte sent.
	PriceCPU    float64 `json:"price_cpu"`
	PriceEgress float64 `json:"price_egress"`
}

// Client is one kind of client, with its share of the traffic from 0 to 1, and the library that it uses today.
type Client struct {
	Name    string  `json:"name"`
	Share   float64 `json:"share"`
	Library string  `json:"library"`
}

// The goals of a Question.
const (
	GoalWait = "wait"
	GoalCost = "cost"
)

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
