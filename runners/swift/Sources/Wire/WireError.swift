/// Input that is damaged, or that doesn't fit the schema.
public struct WireError: Error, CustomStringConvertible {
  public let description: String

  public init(_ description: String) { self.description = description }
}
