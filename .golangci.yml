version: "2"
run:
  tests: true
  timeout: 10m
linters:
  default: standard
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
