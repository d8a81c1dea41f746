// Package engines holds the scripts that outside load engines run. They are the same for every
// workload, which reaches them only as data.
package engines

import "embed"

// Projects has a folder for each engine, with the fixed files of its exported project.
//
//go:embed gatling/README.md gatling/pom.xml gatling/src
//go:embed k6/README.md k6/script.js
//go:embed locust/README.md locust/locustfile.py locust/requirements.txt
var Projects embed.FS

// PlanGuide ends each project's README.
//
//go:embed plan.md
var PlanGuide string

// LocustRun is what `load --engine locust` runs.
//
//go:embed locust/locustfile.py locust/master.py locust/fine_buckets.py locust/requirements.txt
var LocustRun embed.FS
