package results

// Question is the user's situation, which the advice starts from.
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

	Format     string `json:"format,omitempty"`
	Level      int    `json:"level,omitempty"`
	Compressor string `json:"compressor,omitempty"`
	// Codings has today's compression for each of an API's payloads that differs from the first.
	Codings   map[string]Coding `json:"codings,omitempty"`
	Direction string            `json:"direction,omitempty"`
	Objects   string            `json:"objects,omitempty"`
	// Clients has every client, the largest share first. Client and ClientLibrary repeat the first.
	Clients []Client `json:"clients,omitempty"`
	// Framework is what the server is built on, such as Express.
	Framework string `json:"framework,omitempty"`
	// Proxy is what stands in front of the server, or "none".
	Proxy string `json:"proxy,omitempty"`
	// Facts are what the advice starts from.
	Facts []Fact `json:"facts,omitempty"`
	// Goal is GoalWait or GoalCost, and empty where both count.
	Goal string `json:"goal,omitempty"`
	// PriceCPU is in dollars a core-hour, and PriceEgress in dollars a gigabyte sent.
	PriceCPU    float64 `json:"price_cpu"`
	PriceEgress float64 `json:"price_egress"`

	// Messages counts the message types that each payload needs.
	Messages map[string]int `json:"messages,omitempty"`
	// Unweighed and StandIns are only in files of earlier releases. The caveats say the same.
	Unweighed []string  `json:"unweighed,omitempty"`
	StandIns  []StandIn `json:"stand_ins,omitempty"`
}

// Fact is one thing about today, such as the server or the traffic, with a value that is fit to show.
type Fact struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Source string `json:"source"`
}

// The sources of a Fact.
const (
	Observed = "observed"
	Given    = "given"
	Assumed  = "assumed"
)

// StandIn is a library that was measured in place of the one that apps ship, or away from where they run it.
type StandIn struct {
	Language string `json:"language"`
	Library  string `json:"library"`
	Text     string `json:"text"`
	// EncodeFactor and DecodeFactor are how many times longer the shipped library takes.
	EncodeFactor float64 `json:"encode_factor"`
	DecodeFactor float64 `json:"decode_factor"`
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

// The kinds of advice, in order of effort.
const (
	Stay          = "stay"
	Minify        = "minify"
	Compress      = "compress"
	Revalidate    = "revalidate"
	SwitchLibrary = "switch-library"
	Migrate       = "migrate"
)
