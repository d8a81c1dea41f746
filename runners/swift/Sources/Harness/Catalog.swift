import Foundation
import Wire

/// What the generated code tells the runner and the server about the workload.
public struct Catalog {
  public let messages: [any AnyMessage]
  public let records: any AnyRecords
  /// Whether the schema has a google.protobuf.Any, which JSON libraries hold as a tree.
  public let holdsAny: Bool

  public init(messages: [any AnyMessage], records: any AnyRecords, holdsAny: Bool) {
    (self.messages, self.records, self.holdsAny) = (messages, records, holdsAny)
  }

  /// The built-in adapters, each format's default first.
  /// Unless they are sorted, an object's keys may come in another order each time.
  public func builtInAdapters(sortingKeys: Bool = false) -> [any Adapter] {
    let traits = holdsAny ? ["untyped"] : []
    return [
      CodableAdapter(traits: traits, sortsKeys: sortingKeys),
      SerializationAdapter(traits: traits, sortsKeys: sortingKeys), ProtobufAdapter(),
    ]
  }
}

/// A `Message` of any model.
public protocol AnyMessage {
  associatedtype Model: WireModel
  var name: String { get }
  func codec(from adapter: any Adapter) throws -> any AnyCodec
}

/// A type that is measured as a whole payload.
public struct Message<Model: WireModel>: AnyMessage {
  /// Its name in the generated models and in model.proto.
  public let name: String
  /// Reads the peek path from a decoded model.
  public let read: (Model) -> Peeked
  /// The same path through JSON. It is nil where the message has nothing to peek at.
  let jsonPath: JSONPath?

  public init(_ name: String, jsonPath: JSONPath?, read: @escaping (Model) -> Peeked) {
    (self.name, self.jsonPath, self.read) = (name, jsonPath, read)
  }

  public func codec(from adapter: any Adapter) throws -> any AnyCodec {
    try adapter.codec(for: self)
  }

  /// Makes a codec for the model. Without a `peek` of its own, it decodes and then reads.
  public func codec(
    encode: @escaping (Model) throws -> Data, decode: @escaping (Data) throws -> Model,
    peek: ((Data) throws -> Peeked)? = nil
  ) -> Codec<Model> {
    Codec(encode: encode, decode: decode, peek: peek ?? { [read] in read(try decode($0)) })
  }
}

/// A way through JSON to one scalar.
public struct JSONPath: Sendable {
  public enum Step: Sendable {
    case member(String)
    case first
  }

  let steps: [Step]
  let scalar: any (Codable & JSONMapped).Type

  public init(_ steps: [Step], to scalar: any (Codable & JSONMapped).Type) {
    (self.steps, self.scalar) = (steps, scalar)
  }
}

/// The `Records` of any payload.
public protocol AnyRecords {
  associatedtype Root: WireModel
  associatedtype Record: WireModel
  var root: Message<Root> { get }
  var record: Message<Record> { get }
  var all: (Root) -> [Record] { get }
  var page: ((Root, Range<Int>) -> Root)? { get }
}

/// Where the records lie in the whole payload.
public struct Records<Root: WireModel, Record: WireModel>: AnyRecords {
  public let root: Message<Root>
  public let record: Message<Record>
  public let all: (Root) -> [Record]
  /// Cuts the payload's list down to a range. It is nil where there is no list.
  public let page: ((Root, Range<Int>) -> Root)?

  public init(
    root: Message<Root>, record: Message<Record>, all: @escaping (Root) -> [Record],
    page: ((Root, Range<Int>) -> Root)?
  ) {
    (self.root, self.record, self.all, self.page) = (root, record, all, page)
  }
}
