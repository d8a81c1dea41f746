import Foundation
import Wire

/// Copies each message out, so that it starts at index 0 as a received body does.
public func unframe(_ file: Data) throws -> [Data] {
  try file.withUnsafeBytes { bytes in
    var messages: [Data] = []
    var rest = bytes[...]
    repeat {
      guard rest.count >= 4, case let length = Int(rest.loadUnaligned(as: UInt32.self).littleEndian),
        length <= rest.count - 4
      else { throw WireError("the input ends in the middle of a message") }
      messages.append(Data(UnsafeRawBufferPointer(rebasing: rest.dropFirst(4).prefix(length))))
      rest = rest.dropFirst(4 + length)
    } while !rest.isEmpty
    return messages
  }
}
