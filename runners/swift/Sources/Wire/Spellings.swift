/// A value that JSON holds as a string.
public protocol TextSpelled: Codable, JSONMapped {
  init(jsonText: String) throws
  var jsonText: String { get }
}

extension TextSpelled {
  @inlinable public init(from decoder: any Decoder) throws {
    try self.init(jsonText: decoder.singleValueContainer().decode(String.self))
  }

  @inlinable public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(jsonText)
  }

  public init(jsonObject: Any) throws { try self.init(jsonText: String(jsonObject: jsonObject)) }

  public func toJSONObject() -> Any { jsonText }
}

/// An integer in quotes.
public struct Quoted<Value: FixedWidthInteger>: TextSpelled {
  public let value: Value

  @inlinable public init(_ value: Value) { self.value = value }

  @inlinable public init(jsonText: String) throws {
    guard let value = Value(jsonText) else { throw WireError("expected an integer in quotes") }
    self.value = value
  }

  @inlinable public var jsonText: String { String(value) }
}

/// An enum as its number.
public struct Numbered<Value: OpenEnum>: Codable, JSONMapped {
  public let value: Value

  public init(_ value: Value) { self.value = value }

  public init(from decoder: any Decoder) throws { value = Value(number: try Int32(from: decoder)) }

  public func encode(to encoder: any Encoder) throws { try value.number.encode(to: encoder) }

  public init(jsonObject: Any) throws { value = Value(number: try Int32(jsonObject: jsonObject)) }

  public func toJSONObject() -> Any { value.number }
}

// Codable writes a dictionary as an array unless its keys are strings.
extension Dictionary where Key: LosslessStringConvertible {
  public func withTextKeys() -> [String: Value] {
    [String: Value](uniqueKeysWithValues: lazy.map { ($0.key.description, $0.value) })
  }
}

extension Dictionary where Key == String {
  public func withKeys<Parsed: LosslessStringConvertible>(_: Parsed.Type) throws -> [Parsed: Value] {
    var parsed = [Parsed: Value](minimumCapacity: count)
    for (text, value) in self {
      guard let key = Parsed(text) else { throw WireError("expected a \(Parsed.self) as a key") }
      parsed[key] = value
    }
    return parsed
  }
}
