// swift-tools-version:5.9
import PackageDescription

let package = Package(
  name: "check",
  platforms: [.macOS(.v13)],
  dependencies: [.package(path: "../Models")],
  targets: [.executableTarget(name: "check", dependencies: ["Models"], path: ".", sources: ["main.swift"])]
)
