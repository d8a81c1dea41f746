name: stored
language: go
