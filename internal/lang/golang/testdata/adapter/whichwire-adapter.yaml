name: local
language: go
dependencies:
  - path: library
generate: [go, run, generate/main.go]
