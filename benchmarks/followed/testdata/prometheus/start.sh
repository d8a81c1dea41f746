#!/bin/sh
# Prometheus, scraping only itself.
cat >prometheus.yml <<END
scrape_configs:
  - job_name: self
    scrape_interval: 1s
    static_configs:
      - targets: ["127.0.0.1:$PORT"]
END
exec prometheus --config.file=prometheus.yml --storage.tsdb.path=data --web.listen-address="127.0.0.1:$PORT"
