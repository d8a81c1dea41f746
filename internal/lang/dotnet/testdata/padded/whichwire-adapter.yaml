name: padded-json
language: dotnet
dependencies:
  - path: Padding
generate: [sh, generate.sh]
