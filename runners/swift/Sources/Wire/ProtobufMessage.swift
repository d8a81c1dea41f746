import Foundation

/// A type with a binary Protobuf encoding.
public protocol ProtobufMessage {
  /// The value that no bytes decode to.
  static var empty: Self { get }
  /// Reads fields up to the end of the message, on top of those that are already set.
  mutating func merge(from reader: inout ProtobufReader) throws
  /// Writes the fields from the last to the first, because the writer works backwards.
  func write(to writer: inout ProtobufWriter)
}

extension ProtobufMessage {
  /// Decodes a message. The default depth suits the small stacks of background threads.
  public init(protobuf data: Data, maxDepth: Int = 100) throws {
    self = try data.withUnsafeBytes { bytes in
      var reader = ProtobufReader(bytes, maxDepth: maxDepth)
      var message = Self.empty
      try message.merge(from: &reader)
      return message
    }
  }

  public func protobufData() -> Data {
    var writer = ProtobufWriter()
    write(to: &writer)
    return writer.finish()
  }
}

/// The low three bits of a tag.
public enum WireType: UInt32 {
  case varint = 0
  case fixed64 = 1
  case delimited = 2
  case startGroup = 3
  case endGroup = 4
  case fixed32 = 5
}
