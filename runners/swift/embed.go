// Package swift embeds the Swift harness, server and run-time support.
package swift

import "embed"

// Sources holds one folder per module, under Sources.
//
//go:embed Sources/*/*.swift Sources/*/shim.h Sources/*/module.modulemap
//go:embed Sources/CTransfer/transfer.c Sources/CTransfer/include/transfer.h
var Sources embed.FS
