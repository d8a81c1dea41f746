// Package swift embeds the Swift harness, server and run-time support.
package swift

import "embed"

// Sources holds one folder per module, under Sources.
//
//go:embed Sources/*/*.swift Sources/CMicrohttpd/shim.h Sources/CMicrohttpd/module.modulemap
//go:embed Sources/CTransfer/transfer.c Sources/CTransfer/include/transfer.h
var Sources embed.FS
