package browser

import (
	"os"
	"os/exec"
	"path/filepath"

	"whichwire/internal/runner"
)

// setting names the browser for whichwire, and passes it on to the runner.
const setting = "WHICHWIRE_CHROMIUM"

// usualNames are tried in order. The last two are where Chrome installs itself outside PATH.
var usualNames = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`,
}

func findChromium() (string, error) {
	names, reason := usualNames, "Chromium is not on PATH"
	if name := os.Getenv(setting); name != "" {
		names, reason = []string{name}, setting+" names "+name+", which is no program"
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", &runner.Unavailable{Reason: reason, Remedy: "install Chromium or Chrome, or set " + setting + " to its path"}
}
