import Foundation

/// A google.protobuf.Any. Changing its format needs the schema of what it holds, so it keeps the
/// form that it was decoded from, and the other form is empty.
public struct PackedAny: Equatable, Sendable {
  public var typeUrl = ""
  public var value = Data()
  public var json = JSONTree.object([:])

  public init() {}
}

extension PackedAny: Codable, JSONMapped {
  public init(from decoder: any Decoder) throws { json = try JSONTree(from: decoder) }

  public func encode(to encoder: any Encoder) throws { try json.encode(to: encoder) }

  public init(jsonObject: Any) throws { json = try JSONTree(jsonObject: jsonObject) }

  public func toJSONObject() -> Any { json.toJSONObject() }
}

extension PackedAny: ProtobufMessage {
  public static var empty: Self { Self() }

  public mutating func merge(from reader: inout ProtobufReader) throws {
    while let tag = try reader.nextTag() {
      switch tag {
      case 10: typeUrl = try reader.read(Proto.String.self)
      case 18: value = try reader.read(Proto.Bytes.self)
      default: try reader.skip()
      }
    }
  }

  public func write(to writer: inout ProtobufWriter) {
    writer.unlessZero(2, Proto.Bytes.self, value)
    writer.unlessZero(1, Proto.String.self, typeUrl)
  }
}

/// A google.protobuf.FieldMask. Its paths are in snake case; JSON joins them in camel case.
public struct FieldPaths: Equatable, Sendable {
  public var paths: [String] = []

  public init() {}
}

extension FieldPaths: TextSpelled {
  public init(jsonText: String) {
    paths = jsonText.split(separator: ",").map { path in
      path.map { $0.isUppercase ? "_" + $0.lowercased() : String($0) }.joined()
    }
  }

  public var jsonText: String {
    let words = paths.joined(separator: ",").components(separatedBy: "_")
    return words[0] + words.dropFirst().map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined()
  }
}

extension FieldPaths: ProtobufMessage {
  public static var empty: Self { Self() }

  public mutating func merge(from reader: inout ProtobufReader) throws {
    while let tag = try reader.nextTag() {
      if tag == 10 { try reader.append(Proto.String.self, to: &paths) } else { try reader.skip() }
    }
  }

  public func write(to writer: inout ProtobufWriter) { writer.list(1, Proto.String.self, paths) }
}
