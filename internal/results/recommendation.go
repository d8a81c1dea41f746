package results

// Recommendation is the one set-up to deploy, against today's.
type Recommendation struct {
	// Advice is the kind of the costliest change, or Stay.
	Advice string `json:"advice"`
	// Changes lead from today to the advice, the least effort first.
	Changes []Change `json:"changes"`
	// Declined are the further steps that aren't worth taking. Each one's outcome is on top of the advice.
	Declined []Change `json:"declined"`
	// Codings are what the server offers, in order of preference.
	Codings []Coding `json:"codings"`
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
	// NextSteps are the changes' steps as text, and then Verify. Each is one line of prose, and any further lines are code.
	NextSteps []string `json:"next_steps"`
	// Verify is the command that checks the changes on the user's server.
	Verify string `json:"verify,omitempty"`
	// Notes are savings that are shown and never advised, such as the heaviest fields.
	Notes   []string `json:"notes"`
	Caveats []string `json:"caveats"`

	// Today and Advised are means over the API's calls and the clients' shares.
	Today   Outcome `json:"today"`
	Advised Outcome `json:"advised"`
	// Clients has one entry for each of the question's clients.
	Clients []ClientAdvice `json:"clients"`
}

// Change is one thing to do, in one place.
type Change struct {
	// Kind is Compress, Minify, Revalidate, SwitchLibrary or Migrate.
	Kind string `json:"kind"`
	// Where is a hop's or a client's name.
	Where string `json:"where"`
	// Endpoints is empty where the change is for all of them.
	Endpoints []string `json:"endpoints"`
	// Text is a sentence such as "Turn on gzip at level 5 in nginx.", and Work a phrase such as "a setting".
	Text string `json:"text"`
	Work string `json:"work"`
	// Outcome is with this change and those before it.
	Outcome Outcome `json:"outcome"`
	// Why is a sentence on what a declined change would add, and why that isn't enough.
	Why   string   `json:"why,omitempty"`
	Risks []string `json:"risks"`
	Steps []Step   `json:"steps"`
}

// Step is one thing to paste or do. Its prose is plain sentences, in which `backticks` mark code.
type Step struct {
	// Text says what to do, and where the code goes.
	Text string `json:"text"`
	// Install is a shell command.
	Install string `json:"install,omitempty"`
	// Code is pasted as it stands. File names the kind of file that takes it, such as nginx.conf or app.js.
	Code string `json:"code,omitempty"`
	File string `json:"file,omitempty"`
	// Check says how to see that it works, and Undo how to take it back.
	Check string `json:"check,omitempty"`
	Undo  string `json:"undo,omitempty"`
	// Untested marks advice that no test of ours follows. It has no Code.
	Untested bool `json:"untested,omitempty"`
}

// Outcome is what one request takes with a set-up.
type Outcome struct {
	Setup
	WaitMS      float64 `json:"wait_ms"`
	ServerCPUUS float64 `json:"server_cpu_us"`
	// Bytes is the body's, with 0 for a 304.
	Bytes       int `json:"bytes"`
	HeaderBytes int `json:"header_bytes"`
	// Capacity is the requests a second that one core can serve.
	Capacity float64 `json:"capacity"`
	// CostPerMillion is the dollars that a million requests cost in server CPU and bytes sent.
	CostPerMillion float64 `json:"cost_per_million"`
	// CostPerMonth is that of 30 days of the question's traffic. Only the outcomes of the whole API have it.
	CostPerMonth float64 `json:"cost_per_month,omitempty"`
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
