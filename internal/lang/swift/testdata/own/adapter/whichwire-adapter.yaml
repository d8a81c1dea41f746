name: TidyJSON
language: swift
dependencies:
  - path: ../TidyJSON
    products: [TidyJSON]
generate: [./generate]
