import Foundation

/// Any JSON value, with 64-bit integers kept exact.
public enum JSONTree: Equatable, Sendable {
  case null
  case bool(Bool)
  case integer(Int64)
  case unsigned(UInt64)
  case double(Double)
  case string(String)
  case array([JSONTree])
  case object([String: JSONTree])
}

extension JSONTree: Codable {
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if container.decodeNil() {
      self = .null
    } else if let value = try? container.decode(String.self) {
      self = .string(value)
    } else if let value = try? container.decode(Int64.self) {
      self = .integer(value)
    } else if let value = try? container.decode(UInt64.self) {
      self = .unsigned(value)
    } else if let value = try? container.decode(Double.self) {
      self = .double(value)
    } else if let value = try? container.decode(Bool.self) {
      self = .bool(value)
    } else if let value = try? container.decode([JSONTree].self) {
      self = .array(value)
    } else {
      self = .object(try container.decode([String: JSONTree].self))
    }
  }

  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    if let content { try container.encode(content) } else { try container.encodeNil() }
  }

  private var content: (any Encodable & JSONMapped)? {
    switch self {
    case .null: nil
    case .bool(let value): value
    case .integer(let value): value
    case .unsigned(let value): value
    case .double(let value): value
    case .string(let value): value
    case .array(let value): value
    case .object(let value): value
    }
  }
}

extension JSONTree: JSONMapped {
  public init(jsonObject: Any) throws {
    switch jsonObject {
    case is NSNull: self = .null
    case let value as String: self = .string(value)
    case is NSNumber: self = try Self.scalar(jsonObject)
    case is [Any]: self = .array(try [JSONTree](jsonObject: jsonObject))
    default: self = .object(try [String: JSONTree](jsonObject: jsonObject))
    }
  }

  private static func scalar(_ number: Any) throws -> Self {
    if let value = try? Int64(jsonObject: number) { return .integer(value) }
    if let value = try? UInt64(jsonObject: number) { return .unsigned(value) }
    if let value = try? Bool(jsonObject: number) { return .bool(value) }
    return .double(try Double(jsonObject: number))
  }

  public func toJSONObject() -> Any { content?.toJSONObject() ?? NSNull() }
}
