import Foundation
import Wire

/// Connects one library to the runner and the server.
public protocol Adapter {
  var library: Library { get }
  /// Sets the library up for one type of message. Nothing done here is timed.
  func codec<Model>(for message: Message<Model>) throws -> any AnyCodec
}

/// A user's adapter, under the name in its manifest.
public struct NamedAdapter: Adapter {
  public private(set) var library: Library
  private let adapter: any Adapter

  public init(_ name: String, _ adapter: any Adapter) {
    (library, self.adapter) = (adapter.library, adapter)
    library.name = name
  }

  public func codec<Model>(for message: Message<Model>) throws -> any AnyCodec {
    try adapter.codec(for: message)
  }
}

/// A row of the runner's listing. docs/runner-protocol.md names the traits and the limits.
public struct Library: Encodable {
  public var name: String
  public var version: String
  public var format: String
  public var operations: [String]
  public var traits: [String]
  public var limits: [Limit]

  public init(
    name: String = "", version: String, format: String,
    operations: [String] = ["encode", "decode", "peek"], traits: [String] = [], limits: [Limit] = []
  ) {
    (self.name, self.version, self.format) = (name, version, format)
    (self.operations, self.traits, self.limits) = (operations, traits, limits)
  }
}

/// Data that a library can't carry.
public struct Limit: Encodable {
  public var feature: String
  public var max: Int
  public var reason: String

  public init(_ feature: String, max: Int = 0, reason: String) {
    (self.feature, self.max, self.reason) = (feature, max, reason)
  }

  /// What the generated models can't hold, whichever library fills them.
  public static let ofModels = [
    Limit("sub-microsecond", reason: "Swift's Date keeps no nanoseconds"),
    Limit("distant-microsecond", reason: "Swift's Date keeps microseconds only from 1729 to 2272"),
    Limit("equivalent-map-keys", reason: "Swift treats Unicode-equivalent map keys as one key"),
  ]

  /// Those, and what neither of Foundation's JSON parsers can read.
  static let ofFoundationJSON =
    ofModels + [
      Limit("depth", max: 512, reason: "Foundation's JSON parsers stop at 512 levels"),
      Limit("equivalent-members", reason: "Swift treats Unicode-equivalent JSON keys as one key"),
    ]
}

/// The field that peek read, or nil where the path finds nothing.
public typealias Peeked = (any Encodable)?

/// A `Codec` of any type of value.
public protocol AnyCodec {
  associatedtype Value
  var encode: (Value) throws -> Data { get }
  var decode: (Data) throws -> Value { get }
  var peek: ((Data) throws -> Peeked)? { get }
}

/// The calls that are timed. `Value` is a generated model, or a type of the library's own.
public struct Codec<Value>: AnyCodec {
  public let encode: (Value) throws -> Data
  public let decode: (Data) throws -> Value
  public let peek: ((Data) throws -> Peeked)?

  public init(
    encode: @escaping (Value) throws -> Data, decode: @escaping (Data) throws -> Value,
    peek: ((Data) throws -> Peeked)? = nil
  ) {
    (self.encode, self.decode, self.peek) = (encode, decode, peek)
  }
}
