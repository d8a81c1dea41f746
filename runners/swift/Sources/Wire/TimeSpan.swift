import Foundation

/// A google.protobuf.Duration. Its seconds and nanos have the same sign.
public struct TimeSpan: Hashable, Sendable {
  public var seconds: Int64
  public var nanos: Int32

  public init(seconds: Int64 = 0, nanos: Int32 = 0) { (self.seconds, self.nanos) = (seconds, nanos) }
}

extension TimeSpan: ProtobufMessage {
  public static var empty: Self { Self() }

  public mutating func merge(from reader: inout ProtobufReader) throws {
    while let tag = try reader.nextTag() {
      switch tag {
      case 8: seconds = try Proto.Varint.read(from: &reader)
      case 16: nanos = try Proto.Varint.read(from: &reader)
      default: try reader.skip()
      }
    }
  }

  public func write(to writer: inout ProtobufWriter) {
    writer.unlessZero(2, Proto.Varint<Int32>.self, nanos)
    writer.unlessZero(1, Proto.Varint<Int64>.self, seconds)
  }
}

extension TimeSpan: TextSpelled {
  public init(jsonText: String) throws {
    var text = jsonText
    let span: Self? = text.withUTF8 { bytes in
      var scanner = DigitScanner(bytes)
      let sign: Int32 = scanner.skip("-") ? -1 : 1
      guard let seconds = scanner.number(digits: 1...12), let nanos = scanner.nanos(),
        scanner.skip("s"), scanner.isAtEnd
      else { return nil }
      return Self(seconds: Int64(sign) * seconds, nanos: sign * nanos)
    }
    guard let span else { throw WireError("expected a duration such as 1.5s") }
    self = span
  }

  public var jsonText: String {
    let fraction = String(unsafeUninitializedCapacity: 10) { buffer in
      var printer = DigitPrinter(buffer)
      printer.fraction(nanos: Int64(nanos.magnitude))
      return printer.count
    }
    return (seconds < 0 || nanos < 0 ? "-" : "") + String(seconds.magnitude) + fraction + "s"
  }
}

extension Date {
  private static let epochGap: Int64 = 978_307_200

  /// Counts from Date's own epoch in 2001. Going through 1970 would round twice.
  init(sinceUnixEpoch span: TimeSpan) {
    let seconds = Double(span.seconds) - Double(Self.epochGap)
    self.init(timeIntervalSinceReferenceDate: seconds + Double(span.nanos) / 1e9)
  }

  /// The seconds and nanos of a google.protobuf.Timestamp, held to the years 1 to 9999.
  ///
  /// A Date is a Double. It keeps microseconds for 2^33 seconds either side of 2001, and
  /// milliseconds beyond; finer digits are noise, and are rounded away.
  public var sinceUnixEpoch: TimeSpan {
    let exact = timeIntervalSinceReferenceDate
    let interval = exact.isNaN ? 0 : min(max(exact, -63_113_904_000), 252_423_993_599.999)
    let whole = interval.rounded(.down)
    let step: Int64 = abs(interval) < 0x1p33 ? 1_000 : 1_000_000
    let nanos = Int64(((interval - whole) * 1e9 / Double(step)).rounded()) * step
    return TimeSpan(
      seconds: Int64(whole) + Self.epochGap + nanos / 1_000_000_000,
      nanos: Int32(nanos % 1_000_000_000))
  }
}

extension Date: ProtobufMessage {
  public static var empty: Self { Self(timeIntervalSinceReferenceDate: -Double(epochGap)) }

  public mutating func merge(from reader: inout ProtobufReader) throws {
    var span = self == .empty ? TimeSpan() : sinceUnixEpoch
    try span.merge(from: &reader)
    self = Date(sinceUnixEpoch: span)
  }

  public func write(to writer: inout ProtobufWriter) { sinceUnixEpoch.write(to: &writer) }
}
