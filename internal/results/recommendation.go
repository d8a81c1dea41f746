package results

// Recommendation is the one set-up to deploy, against today's.
type Recommendation struct {
	// Advice is Stay, Compress, SwitchLibrary or Migrate.
	Advice string `json:"advice"`
	// Setup is that of the largest client that takes the advice whole.
	Setup
	// MinBytes is the least size of a body that is worth compressing, where some of an API's are smaller.
	MinBytes int `json:"min_bytes,omitempty"`

	// Text is the answer in a sentence or two, such as "Turn on gzip. Don't migrate."
	Text string `json:"text"`
	// Label heads the advised figures, such as "with gzip".
	Label string `json:"label"`
	// Reasons are sentences on what a further step would gain, and on what would change the answer.
	Reasons []string `json:"reasons"`
	// Confidence says how sure the answer is, and Work what it takes. Each is a sentence or two.
	Confidence string `json:"confidence"`
	Work       string `json:"work"`
	// NextSteps say how to make the change. Each is one line of prose, and any further lines are code.
	NextSteps []string `json:"next_steps"`
	Caveats   []string `json:"caveats"`

	// Today and Advised are means over the API's calls and the clients' shares.
	Today   Outcome `json:"today"`
	Advised Outcome `json:"advised"`
	// Clients has one entry for each of the question's clients.
	Clients []ClientAdvice `json:"clients"`
}

// Outcome is what one request takes with a set-up.
type Outcome struct {
	Setup
	WaitMS      float64 `json:"wait_ms"`
	ServerCPUUS float64 `json:"server_cpu_us"`
	Bytes       int     `json:"bytes"`
	// CostPerMillion is the dollars that a million requests cost in server CPU and bytes sent.
	CostPerMillion float64 `json:"cost_per_million"`
	// Estimated is true where any part was summed or modelled, not measured whole.
	Estimated bool `json:"estimated"`
}

// ClientAdvice is one client's part of a recommendation. A server can negotiate, so it may differ in format.
type ClientAdvice struct {
	Client  string  `json:"client"`
	Share   float64 `json:"share"`
	Today   Outcome `json:"today"`
	Advised Outcome `json:"advised"`
}
