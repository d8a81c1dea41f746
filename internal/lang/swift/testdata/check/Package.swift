// swift-tools-version:5.9
import PackageDescription

let package = Package(
  name: "check",
  platforms: [.macOS(.v13)],
  dependencies: [.package(path: "../Models"), .package(path: "../Shop")],
  targets: [
    .executableTarget(
      name: "check", dependencies: ["Models", .product(name: "ShopV1Models", package: "Shop")], path: ".",
      sources: ["main.swift"])
  ]
)
