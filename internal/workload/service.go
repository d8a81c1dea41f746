package workload

import "whichwire/runners/go/server/contract"

// Service is the part of a workload file that shapes the service. Loading fills in the defaults.
type Service struct {
	Routes contract.Routes `yaml:"routes"`
	Paging contract.Paging `yaml:"paging"`
	// Envelope is a key that a JSON request body may wrap its record in.
	Envelope string `yaml:"envelope"`
	// MediaTypes maps further media types to format names.
	MediaTypes map[string]string `yaml:"media_types"`
	GRPC       GRPC              `yaml:"grpc"`
	// Rules maps a field's path within a record to what its value must satisfy.
	Rules map[string]contract.Rule `yaml:"rules"`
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
