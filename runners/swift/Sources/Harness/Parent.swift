import Foundation
import Wire

/// The conversation with whichwire, which started this program.
public enum Parent {
  public static let protocolVersion = 1

  /// A program can't ask for the version of its compiler, so whichwire passes it in.
  private static let swiftVersion =
    ProcessInfo.processInfo.environment["WHICHWIRE_SWIFT_VERSION"] ?? "unknown"

  public static let runtime = "Swift " + swiftVersion

  #if canImport(Darwin)
    // Apple's Foundation comes with the system, not with the compiler.
    static let foundationVersion = "macOS " + ProcessInfo.processInfo.operatingSystemVersionString
  #else
    static let foundationVersion = swiftVersion
  #endif

  /// Writes one line to stdout, with no buffering.
  public static func say(_ line: String) throws {
    try FileHandle.standardOutput.write(contentsOf: Data((line + "\n").utf8))
  }

  public static func say(json value: some Encodable) throws {
    let encoder = JSONEncoder.forModels()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    try say(String(decoding: encoder.encode(value), as: UTF8.self))
  }

  public static func log(_ line: String) {
    try? FileHandle.standardError.write(contentsOf: Data((line + "\n").utf8))
  }

  public static func fail(_ error: any Error, status: Int32 = 1) -> Never {
    log(String(describing: error))
    exit(status)
  }

  @inlinable public static func now() -> UInt64 { DispatchTime.now().uptimeNanoseconds }
}

/// Frees what Apple's Foundation autoreleases, as an app's run loop would.
@inlinable @inline(__always)
public func draining<Result>(_ work: () throws -> Result) rethrows -> Result {
  #if canImport(ObjectiveC)
    try autoreleasepool(invoking: work)
  #else
    try work()
  #endif
}
