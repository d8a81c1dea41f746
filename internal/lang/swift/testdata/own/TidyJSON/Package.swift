// swift-tools-version:5.9
import PackageDescription

let package = Package(
  name: "TidyJSON",
  products: [.library(name: "TidyJSON", targets: ["TidyJSON"])],
  targets: [.target(name: "TidyJSON")]
)
