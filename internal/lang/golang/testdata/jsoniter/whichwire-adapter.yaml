name: jsoniter
language: go
dependencies:
  - package: github.com/json-iterator/go
    version: v1.1.12
