// This stands for a library's code generator.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	source := `package adapter
import ("example.test/library"; "whichwire/generated/plain")
var decoders = map[string]func([]byte) (any, error){
`
	for name := range strings.SplitSeq(os.Getenv("WHICHWIRE_MESSAGES"), ",") {
		source += fmt.Sprintf("%q: library.Decode[plain.%[1]s],\n", name)
	}
	if err := os.WriteFile(filepath.Join(os.Getenv("WHICHWIRE_OUT"), "decoders.go"), []byte(source+"}\n"), 0o644); err != nil {
		panic(err)
	}
}
