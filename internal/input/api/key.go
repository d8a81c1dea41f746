package api

import (
	"regexp"
	"strings"
)

var dataKey = regexp.MustCompile(strings.Join([]string{
	`[\w+-]@[\w-]+\.\w`,         // an email address
	`\w://`,                     // a URL
	`\d{5}|^\d{4}$|\d{4}-\d\d`,  // a long number, or a date
	`\d+\.\d+\.\d+\.\d+`,        // an IP address
	`^[0-9a-fA-F-]{16,}$`,       // a UUID or a hash
	`(\d+[A-Za-z]+){3}`,         // a token
	`([A-Z]+[a-z]{1,2}\d*){6}`,  // a token with few digits
	`[\w+/=-]{80}|^eyJ[\w-]{8}`, // base64, or a JSON Web Token
}, "|"))

// IsDataKey reports whether an object's key is surely data, and no name that a programmer chose.
func IsDataKey(key string) bool {
	isShortWord := len(key) < 12 && !strings.ContainsAny(key, "0123456789@:")
	return !isShortWord && dataKey.MatchString(key)
}
