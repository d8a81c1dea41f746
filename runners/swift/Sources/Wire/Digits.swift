/// Reads the numbers and punctuation of times and durations.
struct DigitScanner {
  private let bytes: UnsafeBufferPointer<UInt8>
  private var position = 0

  init(_ bytes: UnsafeBufferPointer<UInt8>) { self.bytes = bytes }

  var isAtEnd: Bool { position == bytes.count }

  /// Passes over the mark, if it comes next.
  mutating func skip(_ mark: Unicode.Scalar) -> Bool {
    guard !isAtEnd, bytes[position] == UInt8(ascii: mark) else { return false }
    position += 1
    return true
  }

  mutating func number(digits: ClosedRange<Int>) -> Int64? {
    let start = position
    var value: Int64 = 0
    while !isAtEnd, position - start < digits.upperBound {
      let digit = bytes[position] &- UInt8(ascii: "0")
      if digit > 9 { break }
      value = value * 10 + Int64(digit)
      position += 1
    }
    return digits.contains(position - start) ? value : nil
  }

  /// Reads a fraction of a second, which may be absent.
  mutating func nanos() -> Int32? {
    guard skip(".") else { return 0 }
    let start = position
    guard var value = number(digits: 1...9) else { return nil }
    for _ in (position - start)..<9 { value *= 10 }
    return Int32(value)
  }
}

/// Writes them, into a buffer that the caller has made large enough.
struct DigitPrinter {
  private let buffer: UnsafeMutableBufferPointer<UInt8>
  private(set) var count = 0

  init(_ buffer: UnsafeMutableBufferPointer<UInt8>) { self.buffer = buffer }

  mutating func put(_ mark: Unicode.Scalar) {
    buffer[count] = UInt8(ascii: mark)
    count += 1
  }

  mutating func put(_ number: Int64, digits: Int, then mark: Unicode.Scalar? = nil) {
    var rest = number
    for place in (0..<digits).reversed() {
      buffer[count + place] = UInt8(ascii: "0") + UInt8(rest % 10)
      rest /= 10
    }
    count += digits
    if let mark { put(mark) }
  }

  /// Writes nothing, or a point and 3, 6 or 9 digits.
  mutating func fraction(nanos: Int64) {
    if nanos == 0 { return }
    var (value, digits) = (nanos, 9)
    while value % 1000 == 0 && digits > 3 { (value, digits) = (value / 1000, digits - 3) }
    put(".")
    put(value, digits: digits)
  }
}
