package contract

import "strings"

// The kinds of store.
const (
	MemoryStore  = "memory"
	FileStore    = "file"
	MongoDBStore = "mongodb"
)

// StoreKind returns the kind of store that Config.Store names, or "" where it names none.
func StoreKind(store string) string {
	switch {
	case store == "" || store == MemoryStore:
		return MemoryStore
	case strings.HasPrefix(store, "file:") && store != "file:":
		return FileStore
	case strings.HasPrefix(store, "mongodb://") || strings.HasPrefix(store, "mongodb+srv://"):
		return MongoDBStore
	default:
		return ""
	}
}
