// swift-tools-version:5.9
import PackageDescription

let package = Package(
  name: "loop",
  platforms: [.macOS(.v13)],
  dependencies: [.package(path: "../Models")],
  targets: [.executableTarget(name: "loop", dependencies: ["Models"], path: ".", sources: ["main.swift"])]
)
