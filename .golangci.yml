version: "2"
run:
  tests: true
linters:
  default: standard
  settings:
    govet:
      enable: # with these, it is all of go vet
        - hostport
        - waitgroup
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
