import Foundation

/// How one Protobuf type, such as sint32, lies on the wire.
public protocol ProtobufKind {
  associatedtype Value
  static var wireType: WireType { get }
  static var zero: Value { get }
  static func read(from reader: inout ProtobufReader) throws -> Value
  /// Reads on top of an earlier value, which a scalar replaces and a message adds to.
  static func merge(into value: inout Value, from reader: inout ProtobufReader) throws
  static func write(_ value: Value, to writer: inout ProtobufWriter)
}

/// A kind whose zero is left out, unless the field is optional.
public protocol ProtobufScalar: ProtobufKind {
  static func isZero(_ value: Value) -> Bool
}

extension ProtobufScalar {
  @inlinable public static func merge(into value: inout Value, from reader: inout ProtobufReader) throws {
    value = try read(from: &reader)
  }
}

extension ProtobufScalar where Value: FixedWidthInteger {
  @inlinable public static var zero: Value { 0 }
  @inlinable public static func isZero(_ value: Value) -> Bool { value == 0 }
}

// Negative zero is a value of its own, and is written.
extension ProtobufScalar where Value: BinaryFloatingPoint {
  @inlinable public static var zero: Value { 0 }
  @inlinable public static func isZero(_ value: Value) -> Bool {
    value.isZero && value.sign == .plus
  }
}

/// The kinds. An int64 is a `Varint<Int64>`, and an sint32 a `Zigzag<Int32>`.
public enum Proto {
  public enum Varint<Value: FixedWidthInteger>: ProtobufScalar {
    @inlinable public static var wireType: WireType { .varint }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      Value(truncatingIfNeeded: try reader.varint())
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.varint(UInt64(truncatingIfNeeded: value))
    }
  }

  public enum Zigzag<Value: FixedWidthInteger & SignedInteger>: ProtobufScalar {
    @inlinable public static var wireType: WireType { .varint }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      let raw = Value.Magnitude(truncatingIfNeeded: try reader.varint())
      return Value(truncatingIfNeeded: raw >> 1) ^ -Value(truncatingIfNeeded: raw & 1)
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      let wide = Int64(truncatingIfNeeded: value)
      writer.varint(UInt64(bitPattern: (wide << 1) ^ (wide >> 63)))
    }
  }

  public enum Fixed32<Value: FixedWidthInteger>: ProtobufScalar {
    @inlinable public static var wireType: WireType { .fixed32 }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      Value(littleEndian: Value(truncatingIfNeeded: try reader.take(4).loadUnaligned(as: UInt32.self)))
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.fixed32(UInt32(truncatingIfNeeded: value))
    }
  }

  public enum Fixed64<Value: FixedWidthInteger>: ProtobufScalar {
    @inlinable public static var wireType: WireType { .fixed64 }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      Value(littleEndian: Value(truncatingIfNeeded: try reader.take(8).loadUnaligned(as: UInt64.self)))
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.fixed64(UInt64(truncatingIfNeeded: value))
    }
  }

  public enum Float: ProtobufScalar {
    public typealias Value = Swift.Float
    @inlinable public static var wireType: WireType { .fixed32 }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      Value(bitPattern: try Fixed32<UInt32>.read(from: &reader))
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.fixed32(value.bitPattern)
    }
  }

  public enum Double: ProtobufScalar {
    public typealias Value = Swift.Double
    @inlinable public static var wireType: WireType { .fixed64 }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      Value(bitPattern: try Fixed64<UInt64>.read(from: &reader))
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.fixed64(value.bitPattern)
    }
  }

  public enum Bool: ProtobufScalar {
    public typealias Value = Swift.Bool
    @inlinable public static var wireType: WireType { .varint }
    @inlinable public static var zero: Value { false }
    @inlinable public static func isZero(_ value: Value) -> Swift.Bool { !value }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      try reader.varint() != 0
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.varint(value ? 1 : 0)
    }
  }

  public enum String: ProtobufScalar {
    public typealias Value = Swift.String
    @inlinable public static var wireType: WireType { .delimited }
    @inlinable public static var zero: Value { "" }
    @inlinable public static func isZero(_ value: Value) -> Swift.Bool { value.isEmpty }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      try reader.string()
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.string(value)
    }
  }

  public enum Bytes: ProtobufScalar {
    public typealias Value = Data
    @inlinable public static var wireType: WireType { .delimited }
    @inlinable public static var zero: Value { Data() }
    @inlinable public static func isZero(_ value: Value) -> Swift.Bool { value.isEmpty }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      Data(try reader.delimited())
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.bytes(value)
    }
  }

  public enum Enum<Value: OpenEnum>: ProtobufScalar {
    @inlinable public static var wireType: WireType { .varint }
    @inlinable public static var zero: Value { Value(number: 0) }
    @inlinable public static func isZero(_ value: Value) -> Swift.Bool { value.number == 0 }
    @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
      Value(number: Int32(truncatingIfNeeded: try reader.varint()))
    }
    @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
      writer.varint(UInt64(truncatingIfNeeded: value.number))
    }
  }

  public enum Message<Value: ProtobufMessage>: ProtobufNested {
    @inlinable public static var wireType: WireType { .delimited }
  }

  public enum Group<Value: ProtobufMessage>: ProtobufNested {
    @inlinable public static var wireType: WireType { .startGroup }
  }
}

/// A kind that holds fields: a message or a group.
public protocol ProtobufNested: ProtobufKind where Value: ProtobufMessage {}

extension ProtobufNested {
  @inlinable public static var zero: Value { .empty }

  @inlinable public static func read(from reader: inout ProtobufReader) throws -> Value {
    var value = Value.empty
    try merge(into: &value, from: &reader)
    return value
  }

  @inlinable public static func merge(into value: inout Value, from reader: inout ProtobufReader) throws {
    let outer = try wireType == .delimited ? reader.enterDelimited() : reader.enterGroup()
    try value.merge(from: &reader)
    reader.leave(to: outer)
  }

  @inlinable public static func write(_ value: Value, to writer: inout ProtobufWriter) {
    let mark = writer.count
    value.write(to: &writer)
    if wireType == .delimited { writer.length(since: mark) }
  }
}
