/// Keeps a field on the heap, so that a struct can hold its own type.
@propertyWrapper
public enum Indirect<Value> {
  case unset
  indirect case set(Value)

  @inlinable public init(wrappedValue: Value?) {
    self = wrappedValue.map(Self.set) ?? .unset
  }

  @inlinable public var wrappedValue: Value? {
    get { if case .set(let value) = self { value } else { nil } }
    set { self = Self(wrappedValue: newValue) }
  }
}

extension Indirect: Sendable where Value: Sendable {}
extension Indirect: Equatable where Value: Equatable {}
