import Foundation

// JSONSerialization gives an NSNumber for numbers and booleans alike, and Swift's casts convert
// freely between them. These mappings look at what the number really holds.

extension NSNumber {
  fileprivate var typeCode: UInt8 { UInt8(truncatingIfNeeded: objCType.pointee) }
  fileprivate var holdsBool: Bool { typeCode == UInt8(ascii: "c") || typeCode == UInt8(ascii: "B") }

  fileprivate func exactly<Value: FixedWidthInteger>() -> Value? {
    switch typeCode {
    case UInt8(ascii: "Q"): Value(exactly: uint64Value)
    case UInt8(ascii: "d"), UInt8(ascii: "f"):
      self is NSDecimalNumber ? Value(description) : Value(exactly: doubleValue)
    default: holdsBool ? nil : Value(exactly: int64Value)
    }
  }
}

extension Bool: JSONMapped {
  public init(jsonObject: Any) throws {
    guard let number = jsonObject as? NSNumber, number.holdsBool else {
      throw WireError("expected true or false")
    }
    self = number.boolValue
  }

  public func toJSONObject() -> Any { self }
}

extension JSONMapped where Self: FixedWidthInteger {
  public init(jsonObject: Any) throws {
    guard let value: Self = (jsonObject as? NSNumber)?.exactly() else {
      throw WireError("expected an integer in range")
    }
    self = value
  }

  public func toJSONObject() -> Any { self }
}

extension Int32: JSONMapped {}
extension Int64: JSONMapped {}
extension UInt32: JSONMapped {}
extension UInt64: JSONMapped {}

extension Double: JSONMapped {
  public init(jsonObject: Any) throws {
    if let number = jsonObject as? NSNumber, !number.holdsBool {
      // Seventeen digits make an NSDecimalNumber, whose doubleValue is often off in the last place.
      let exact = number is NSDecimalNumber ? Double(number.description) : nil
      self = exact ?? number.doubleValue
      return
    }
    switch jsonObject as? String {
    case "NaN": self = .nan
    case "Infinity": self = .infinity
    case "-Infinity": self = -.infinity
    default: throw WireError("expected a number")
    }
  }

  public func toJSONObject() -> Any {
    if isFinite { return self }
    return isNaN ? "NaN" : self > 0 ? "Infinity" : "-Infinity"
  }
}

extension Float: JSONMapped {
  public init(jsonObject: Any) throws { self.init(try Double(jsonObject: jsonObject)) }

  public func toJSONObject() -> Any { isFinite ? self : Double(self).toJSONObject() }
}
