import Foundation

/// Reads Protobuf from borrowed bytes. Only `varint` and `take` advance, and both check the end.
public struct ProtobufReader {
  @usableFromInline var next: UnsafeRawPointer
  @usableFromInline var end: UnsafeRawPointer
  /// The tag of the field being read.
  @usableFromInline var tag: UInt32 = 0
  /// The tag that closes the group being read, or 0 outside a group.
  private var closingTag: UInt32 = 0
  private var levelsLeft: Int

  init(_ bytes: UnsafeRawBufferPointer, maxDepth: Int) {
    // An empty buffer may have no address. Any will do, since nothing is read from it.
    next = bytes.baseAddress ?? UnsafeRawPointer(bitPattern: 1).unsafelyUnwrapped
    end = next + bytes.count
    levelsLeft = maxDepth - 1
  }

  /// Returns the next field's number and wire type, or nil at the end of the message.
  public mutating func nextTag() throws -> UInt32? {
    if next == end {
      guard closingTag == 0 else { throw damaged("a group is never closed") }
      return nil
    }
    let raw = try varint()
    guard raw >= 8, raw <= UInt32.max else { throw damaged("a field number is out of range") }
    tag = UInt32(truncatingIfNeeded: raw)
    return tag == closingTag ? nil : tag
  }

  /// Passes over a field that the schema doesn't have, or has with another wire type.
  public mutating func skip() throws {
    switch WireType(rawValue: tag & 7) {
    case .varint: _ = try varint()
    case .fixed64: _ = try take(8)
    case .delimited: _ = try delimited()
    case .fixed32: _ = try take(4)
    case .startGroup:
      let outer = try enterGroup()
      while try nextTag() != nil { try skip() }
      leave(to: outer)
    case .endGroup: throw damaged("a group is closed that was never opened")
    case nil: throw damaged("a field has an unknown wire type")
    }
  }

  @inlinable @inline(__always)
  mutating func varint() throws -> UInt64 {
    if next < end, case let byte = next.load(as: UInt8.self), byte < 0x80 {
      next += 1
      return UInt64(byte)
    }
    return try longVarint()
  }

  @usableFromInline
  mutating func longVarint() throws -> UInt64 {
    var value: UInt64 = 0
    var shift: UInt64 = 0
    while next < end {
      let byte = next.load(as: UInt8.self)
      next += 1
      if shift == 63 && byte > 1 { throw damaged("a number is longer than 64 bits") }
      value |= UInt64(byte & 0x7f) &<< shift
      if byte < 0x80 { return value }
      shift &+= 7
    }
    throw damaged("a number is cut short")
  }

  @usableFromInline
  mutating func take(_ count: UInt64) throws -> UnsafeRawBufferPointer {
    guard count <= UInt64(end - next) else { throw damaged("a field is cut short") }
    let bytes = UnsafeRawBufferPointer(start: next, count: Int(count))
    next += bytes.count
    return bytes
  }

  @usableFromInline
  mutating func delimited() throws -> UnsafeRawBufferPointer { try take(varint()) }

  @usableFromInline
  mutating func string() throws -> String {
    let bytes = try delimited()
    var text = String(decoding: bytes, as: UTF8.self)
    // That initialiser repairs bad UTF-8, so text that differs from its source was invalid.
    guard text.withUTF8({ sameBytes(UnsafeRawBufferPointer($0), bytes) }) else {
      throw damaged("a string is not valid UTF-8")
    }
    return text
  }

  /// Counts the length-delimited fields in a row that have the current tag, to size their array.
  @usableFromInline
  func lengthOfRun() -> Int {
    var ahead = self
    var count = 0
    while (try? ahead.delimited()) != nil {
      count += 1
      guard ahead.next < end, (try? ahead.varint()) == UInt64(tag) else { break }
    }
    return count
  }

  /// What the reader goes back to after a nested message.
  @usableFromInline
  struct Scope {
    let end: UnsafeRawPointer
    let closingTag: UInt32
  }

  /// Narrows the reader to the length-delimited field that comes next.
  @usableFromInline
  mutating func enterDelimited() throws -> Scope {
    let length = try delimited().count
    let outer = try descend()
    (next, end, closingTag) = (next - length, next, 0)
    return outer
  }

  @usableFromInline
  mutating func enterGroup() throws -> Scope {
    let outer = try descend()
    closingTag = tag & ~7 | WireType.endGroup.rawValue
    return outer
  }

  @usableFromInline
  mutating func leave(to outer: Scope) {
    (end, closingTag) = (outer.end, outer.closingTag)
    levelsLeft += 1
  }

  private mutating func descend() throws -> Scope {
    guard levelsLeft > 0 else { throw damaged("messages are nested too deeply") }
    levelsLeft -= 1
    return Scope(end: end, closingTag: closingTag)
  }

  @inline(never)
  private func damaged(_ cause: String) -> any Error { WireError("bad Protobuf: " + cause) }
}

private func sameBytes(_ a: UnsafeRawBufferPointer, _ b: UnsafeRawBufferPointer) -> Bool {
  guard let first = a.baseAddress, let second = b.baseAddress else { return a.count == b.count }
  return a.count == b.count && memcmp(first, second, a.count) == 0
}
