// Package js holds the source of the JavaScript runner and server.
package js

import "embed"

// Harness is the part that is copied beside each generated model.
//
//go:embed package.json runner.js library.js protocol.js timing.js fetching.js server.js store.js plain.js
var Harness embed.FS

// Packages has a folder for each library and one for Express, with the lock file of what it imports.
//
//go:embed libraries/*/adapter.js libraries/*/package.json libraries/*/package-lock.json
//go:embed express/app.js express/package.json express/package-lock.json
var Packages embed.FS
