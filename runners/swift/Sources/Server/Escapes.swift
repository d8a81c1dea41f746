typealias Bytes = [UInt8]

/// Splits a path at its slashes, and then undoes each segment's escapes.
func segments(of path: String) -> [Bytes] {
  Bytes(path.utf8).split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).map(unescape)
}

/// Undoes percent-encoding. A percent sign that starts no escape stands for itself.
func unescape(_ text: ArraySlice<UInt8>) -> Bytes {
  guard text.contains(UInt8(ascii: "%")) else { return Bytes(text) }
  var (plain, rest) = (Bytes(), text)
  while let byte = rest.popFirst() {
    if byte == UInt8(ascii: "%"), rest.count >= 2, let high = hexDigit(rest[rest.startIndex]),
      let low = hexDigit(rest[rest.startIndex + 1])
    {
      plain.append(UInt8(high << 4 | low))
      rest = rest.dropFirst(2)
    } else {
      plain.append(byte)
    }
  }
  return plain
}

private func hexDigit(_ byte: UInt8) -> Int? { Character(Unicode.Scalar(byte)).hexDigitValue }
