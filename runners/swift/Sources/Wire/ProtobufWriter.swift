import Foundation

/// Writes Protobuf from the last byte to the first. A nested message's length is then known when
/// its prefix is due, so no pass is spent on sizes.
public struct ProtobufWriter {
  private static let firstCapacity = 1024

  private var storage = resize(nil, to: firstCapacity)
  private var capacity = firstCapacity
  /// The bytes written so far, which fill the end of the storage.
  @usableFromInline private(set) var count = 0

  /// Returns the bytes and gives up the storage. It must be called exactly once.
  func finish() -> Data {
    let start = storage + capacity - count
    if capacity > Self.firstCapacity {
      return Data(bytesNoCopy: start, count: count, deallocator: .custom { [storage] _, _ in free(storage) })
    }
    defer { free(storage) }
    return Data(bytes: start, count: count)
  }

  @inlinable @inline(__always)
  mutating func tag(_ number: UInt32, _ type: WireType) {
    varint(UInt64(number << 3 | type.rawValue))
  }

  @usableFromInline
  mutating func varint(_ value: UInt64) {
    if value < 0x80 {
      claim(1).storeBytes(of: UInt8(truncatingIfNeeded: value), as: UInt8.self)
      return
    }
    var place = claim((70 &- value.leadingZeroBitCount) / 7)
    var rest = value
    while rest >= 0x80 {
      place.storeBytes(of: UInt8(truncatingIfNeeded: rest) | 0x80, as: UInt8.self)
      place += 1
      rest &>>= 7
    }
    place.storeBytes(of: UInt8(truncatingIfNeeded: rest), as: UInt8.self)
  }

  @usableFromInline
  mutating func fixed32(_ value: UInt32) {
    claim(4).storeBytes(of: value.littleEndian, as: UInt32.self)
  }

  @usableFromInline
  mutating func fixed64(_ value: UInt64) {
    claim(8).storeBytes(of: value.littleEndian, as: UInt64.self)
  }

  @usableFromInline
  mutating func string(_ value: String) {
    var text = value
    text.withUTF8 { delimited(UnsafeRawBufferPointer($0)) }
  }

  @usableFromInline
  mutating func bytes(_ value: Data) { value.withUnsafeBytes { delimited($0) } }

  /// Prefixes everything written since `count` was `mark` with its length.
  @usableFromInline
  mutating func length(since mark: Int) { varint(UInt64(count - mark)) }

  private mutating func delimited(_ bytes: UnsafeRawBufferPointer) {
    if let start = bytes.baseAddress {
      claim(bytes.count).copyMemory(from: start, byteCount: bytes.count)
    }
    varint(UInt64(bytes.count))
  }

  /// Makes room in front of what is written, and returns its address.
  @inline(__always)
  private mutating func claim(_ size: Int) -> UnsafeMutableRawPointer {
    if size > capacity &- count { grow(toFit: size) }
    count &+= size
    return storage + (capacity &- count)
  }

  @inline(never)
  private mutating func grow(toFit size: Int) {
    let larger = 2 * (count + size)
    storage = resize(storage, to: larger)
    (storage + larger - count).copyMemory(from: storage + capacity - count, byteCount: count)
    capacity = larger
  }
}

/// Growing in place keeps the heap from swelling and being handed back to the system on every message.
private func resize(_ storage: UnsafeMutableRawPointer?, to size: Int) -> UnsafeMutableRawPointer {
  guard let resized = realloc(storage, size) else { fatalError("out of memory") }
  return resized
}
