import Foundation
import Wire

struct CodableAdapter: Adapter {
  let library: Library
  private let sortsKeys: Bool

  init(traits: [String], sortsKeys: Bool) {
    self.sortsKeys = sortsKeys
    library = Library(
      name: "Codable", version: Parent.foundationVersion, format: "json", traits: traits,
      limits: Limit.ofFoundationJSON)
  }

  func codec<Model>(for message: Message<Model>) -> any AnyCodec {
    let (encoder, decoder) = (JSONEncoder.forModels(), JSONDecoder.forModels())
    if sortsKeys { encoder.outputFormatting.insert(.sortedKeys) }
    return message.codec(
      encode: { try encoder.encode($0) },
      decode: { try decoder.decode(Model.self, from: $0) },
      peek: message.jsonPath.map(PathProbe.peek))
  }
}

/// Decodes only what lies on a path, as a struct with one member would.
private struct PathProbe: Decodable {
  private struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }

  private static let pathKey = CodingUserInfoKey(rawValue: "path").unsafelyUnwrapped
  private var found: Peeked = nil

  static func peek(_ path: JSONPath) -> (Data) throws -> Peeked {
    let decoder = JSONDecoder.forModels()
    decoder.userInfo[pathKey] = path
    return { try decoder.decode(PathProbe.self, from: $0).found }
  }

  init(from decoder: any Decoder) throws {
    guard let path = decoder.userInfo[Self.pathKey] as? JSONPath else { return }
    var place = decoder
    for step in path.steps {
      if try place.singleValueContainer().decodeNil() { return }
      switch step {
      case .member(let name):
        let object = try place.container(keyedBy: Key.self)
        guard object.contains(Key(stringValue: name)) else { return }
        place = try object.superDecoder(forKey: Key(stringValue: name))
      case .first:
        var array = try place.unkeyedContainer()
        guard !array.isAtEnd else { return }
        place = try array.superDecoder()
      }
    }
    if try !place.singleValueContainer().decodeNil() { found = try path.scalar.init(from: place) }
  }
}
