// Package browser holds the source of the runner that drives Chromium.
package browser

import "embed"

// Harness is the driver and the page's script. They expect the JavaScript runner in ../js.
//
//go:embed package.json *.js page/*.js
var Harness embed.FS

// Bundler is the folder that makes each library's script, with the lock file of its tools.
//
//go:embed bundler/bundle.js bundler/package.json bundler/package-lock.json
var Bundler embed.FS
