package workload

// Service is the part of a workload file that shapes the service. Loading fills in the defaults.
type Service struct {
	Routes Routes `yaml:"routes"`
	Paging Paging `yaml:"paging"`
	// Envelope is a key that a JSON request body may wrap its record in.
	Envelope string `yaml:"envelope"`
	// MediaTypes maps further media types to format names.
	MediaTypes map[string]string `yaml:"media_types"`
	GRPC       GRPC              `yaml:"grpc"`
	// Rules maps a field's path within a record to what its value must satisfy.
	Rules map[string]Rule `yaml:"rules"`
}

// Routes holds each operation's HTTP path. Get has one {id} in it.
type Routes struct {
	List     string `yaml:"list"`
	Get      string `yaml:"get"`
	Save     string `yaml:"save"`
	Validate string `yaml:"validate"`
}

// Paging names the list's query parameters.
type Paging struct {
	Start string `yaml:"start"`
	Limit string `yaml:"limit"`
	// DefaultLimit applies when a request has no limit. 0 means every record.
	DefaultLimit int `yaml:"default_limit"`
}

// GRPC maps operations to the methods of a service in the workload's .proto. With no Service, one is
// derived. The methods' request and reply types are part of the workload's Schema.
type GRPC struct {
	Service  string `yaml:"service"`
	List     string `yaml:"list"`
	Get      string `yaml:"get"`
	Save     string `yaml:"save"`
	Validate string `yaml:"validate"`
}

// Rule limits one field. Lengths are in bytes for text, and in elements for a list or a map.
type Rule struct {
	Required  bool     `yaml:"required"`
	MinLength *int     `yaml:"min_length"`
	MaxLength *int     `yaml:"max_length"`
	Min       *float64 `yaml:"min"`
	Max       *float64 `yaml:"max"`
	Pattern   string   `yaml:"pattern"`
	Allowed   []string `yaml:"allowed"`
}
