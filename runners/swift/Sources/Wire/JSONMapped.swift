import Foundation

/// A type that maps to and from the dictionaries, arrays and numbers of JSONSerialization.
public protocol JSONMapped {
  init(jsonObject: Any) throws
  func toJSONObject() -> Any
}

extension JSONMapped {
  public init(serializedJSON data: Data) throws {
    try self.init(jsonObject: JSONSerialization.jsonObject(with: data, options: .fragmentsAllowed))
  }

  public func serializeJSON(_ options: JSONSerialization.WritingOptions = []) throws -> Data {
    try JSONSerialization.data(
      withJSONObject: toJSONObject(), options: options.union([.fragmentsAllowed, .withoutEscapingSlashes]))
  }
}

/// The members of a parsed object.
public struct JSONMembers {
  private let members: [String: Any]

  public init(_ jsonObject: Any) throws { members = try cast(jsonObject, "an object") }

  public func contains(_ key: String) -> Bool { members[key] != nil }

  public func decode<Value: JSONMapped>(_: Value.Type, forKey key: String) throws -> Value {
    guard let member = members[key] else { throw WireError("the member \"\(key)\" is missing") }
    return try Value(jsonObject: member)
  }

  public func decodeIfPresent<Value: JSONMapped>(_: Value.Type, forKey key: String) throws -> Value? {
    guard let member = members[key], !isJSONNull(member) else { return nil }
    return try Value(jsonObject: member)
  }
}

/// An object on its way to JSONSerialization.
public struct JSONBuilder {
  public private(set) var members: [String: Any]

  public init(capacity: Int) { members = Dictionary(minimumCapacity: capacity) }

  public mutating func encode<Value: JSONMapped>(_ value: Value, forKey key: String) {
    members[key] = value.toJSONObject()
  }

  public mutating func encodeIfPresent<Value: JSONMapped>(_ value: Value?, forKey key: String) {
    if let value { encode(value, forKey: key) }
  }

  public mutating func encodeNil(forKey key: String) { members[key] = NSNull() }
}

public func isJSONNull(_ jsonObject: Any) -> Bool { type(of: jsonObject) == NSNull.self }

func cast<Value>(_ jsonObject: Any, _ wanted: StaticString) throws -> Value {
  guard let value = jsonObject as? Value else { throw WireError("expected \(wanted)") }
  return value
}

extension Optional: JSONMapped where Wrapped: JSONMapped {
  public init(jsonObject: Any) throws {
    self = isJSONNull(jsonObject) ? nil : .some(try Wrapped(jsonObject: jsonObject))
  }

  public func toJSONObject() -> Any { self?.toJSONObject() ?? NSNull() }
}

extension Array: JSONMapped where Element: JSONMapped {
  public init(jsonObject: Any) throws {
    self = try (cast(jsonObject, "an array") as [Any]).map(Element.init(jsonObject:))
  }

  public func toJSONObject() -> Any { map { $0.toJSONObject() } }
}

extension Dictionary: JSONMapped where Key == String, Value: JSONMapped {
  public init(jsonObject: Any) throws {
    self = try (cast(jsonObject, "an object") as [String: Any]).mapValues(Value.init(jsonObject:))
  }

  public func toJSONObject() -> Any { mapValues { $0.toJSONObject() } }
}

extension String: JSONMapped {
  public init(jsonObject: Any) throws { self = try cast(jsonObject, "a string") }

  public func toJSONObject() -> Any { self }
}

extension Data: JSONMapped {
  public init(jsonObject: Any) throws {
    guard let data = Data(base64Encoded: try String(jsonObject: jsonObject)) else {
      throw WireError("expected base64")
    }
    self = data
  }

  public func toJSONObject() -> Any { base64EncodedString() }
}

extension Date: JSONMapped {
  public init(jsonObject: Any) throws { try self.init(rfc3339: String(jsonObject: jsonObject)) }

  public func toJSONObject() -> Any { rfc3339 }
}
