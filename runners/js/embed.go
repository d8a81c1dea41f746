// Package js holds the source of the JavaScript runner.
package js

import "embed"

// Harness is the part that is copied beside each generated model.
//
//go:embed package.json runner.js library.js timing.js fetching.js
var Harness embed.FS

// Libraries has a folder for each library: its adapter, and the packages that the adapter imports.
//
//go:embed libraries/*/adapter.js libraries/*/package.json libraries/*/package-lock.json
var Libraries embed.FS
