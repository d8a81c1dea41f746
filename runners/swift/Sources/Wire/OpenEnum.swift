/// A Protobuf enum. It is a struct, because a newer peer may send a number that has no name here.
public protocol OpenEnum: Hashable, Sendable, Codable, JSONMapped {
  init(number: Int32)
  init?(named name: String)
  var number: Int32 { get }
  var name: String? { get }
}

extension OpenEnum {
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if let name = try? container.decode(String.self) {
      self = try Self.known(name)
    } else {
      self.init(number: try container.decode(Int32.self))
    }
  }

  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    if let name { try container.encode(name) } else { try container.encode(number) }
  }

  public init(jsonObject: Any) throws {
    if let name = jsonObject as? String {
      self = try Self.known(name)
    } else {
      self.init(number: try Int32(jsonObject: jsonObject))
    }
  }

  public func toJSONObject() -> Any { name ?? number as Any }

  private static func known(_ name: String) throws -> Self {
    guard let value = Self(named: name) else { throw WireError("\(Self.self) has no \(name)") }
    return value
  }
}
