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

// Advice is the verdict for one goal.
type Advice struct {
	Goal        string `json:"goal"`   // latency, server-cpu or bytes
	Advice      string `json:"advice"` // stay, compress, switch-library or migrate
	Format      string `json:"format"`
	Library     string `json:"library"`
	Compression string `json:"compression"`
	Text        string `json:"text"`
}
