// This is meant not to compile.
let adapter = NoSuchAdapter()
