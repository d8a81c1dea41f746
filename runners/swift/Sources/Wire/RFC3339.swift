import Foundation

// Foundation's formatters cost more than all the rest of a typical record, and its .iso8601
// strategy drops fractions of a second. The calendar here has years that start in March, which puts
// the leap day last.

private let daysToUnixEpoch: Int64 = 719_468

private func daysBefore(year: Int64) -> Int64 { year * 365 + year / 4 - year / 100 + year / 400 }

private func daysBefore(month: Int64) -> Int64 { (153 * month + 2) / 5 }

private func dayNumber(year: Int64, month: Int64, day: Int64) -> Int64 {
  daysBefore(year: month > 2 ? year : year - 1) + daysBefore(month: (month + 9) % 12) + day - 1
}

extension Date {
  /// Reads text such as 2018-10-06T14:30:00.25+02:00.
  public init(rfc3339: String) throws {
    var text = rfc3339
    let span: TimeSpan? = text.withUTF8 { bytes in
      var scanner = DigitScanner(bytes)
      guard let days = scanner.days(), scanner.skip("T") || scanner.skip("t"),
        let minutes = scanner.clock(), scanner.skip(":"),
        let second = scanner.number(digits: 2...2), second < 60,
        let nanos = scanner.nanos(), let zone = scanner.zone(), scanner.isAtEnd
      else { return nil }
      return TimeSpan(seconds: days * 86400 + (minutes - zone) * 60 + second, nanos: nanos)
    }
    guard let span else { throw WireError("expected a time such as 2018-10-06T14:30:00Z") }
    self.init(sinceUnixEpoch: span)
  }

  /// The time in UTC, with 0, 3 or 6 digits after the seconds.
  public var rfc3339: String {
    let span = sinceUnixEpoch
    let (days, second) = (span.seconds + daysToUnixEpoch * 86400)
      .quotientAndRemainder(dividingBy: 86400)
    var year = days * 400 / 146_097 + 1
    while daysBefore(year: year) > days { year -= 1 }
    let dayOfYear = days - daysBefore(year: year)
    let month = (5 * dayOfYear + 2) / 153
    return String(unsafeUninitializedCapacity: 30) { buffer in
      var printer = DigitPrinter(buffer)
      printer.put(month < 10 ? year : year + 1, digits: 4, then: "-")
      printer.put((month + 2) % 12 + 1, digits: 2, then: "-")
      printer.put(dayOfYear - daysBefore(month: month) + 1, digits: 2, then: "T")
      printer.put(second / 3600, digits: 2, then: ":")
      printer.put(second / 60 % 60, digits: 2, then: ":")
      printer.put(second % 60, digits: 2)
      printer.fraction(nanos: Int64(span.nanos))
      printer.put("Z")
      return printer.count
    }
  }
}

extension DigitScanner {
  /// Reads YYYY-MM-DD as days since 1970.
  fileprivate mutating func days() -> Int64? {
    guard let year = number(digits: 4...4), year > 0, skip("-"),
      let month = number(digits: 2...2), (1...12).contains(month), skip("-"),
      let day = number(digits: 2...2), day > 0
    else { return nil }
    let days = dayNumber(year: year, month: month, day: day)
    let nextMonth = dayNumber(year: year + month / 12, month: month % 12 + 1, day: 1)
    return days < nextMonth ? days - daysToUnixEpoch : nil
  }

  /// Reads HH:MM as minutes.
  fileprivate mutating func clock() -> Int64? {
    guard let hour = number(digits: 2...2), hour < 24, skip(":"),
      let minute = number(digits: 2...2), minute < 60
    else { return nil }
    return hour * 60 + minute
  }

  /// Reads a zone as minutes east of UTC.
  fileprivate mutating func zone() -> Int64? {
    if skip("Z") || skip("z") { return 0 }
    if skip("+") { return clock() }
    return skip("-") ? clock().map { -$0 } : nil
  }
}
