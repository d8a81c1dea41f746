package results

// Check is one thing that verify asked of a live server.
type Check struct {
	Endpoint string `json:"endpoint"`
	Name     string `json:"name"`
	Passed   bool   `json:"passed"`
	Text     string `json:"text"`
	// Predicted and Real are nil where the check has no figure.
	Predicted *float64 `json:"predicted,omitempty"`
	Real      *float64 `json:"real,omitempty"`
}
