import Foundation
import Wire

struct SerializationAdapter: Adapter {
  let library: Library
  private let sortsKeys: Bool

  init(traits: [String], sortsKeys: Bool) {
    self.sortsKeys = sortsKeys
    library = Library(
      name: "JSONSerialization", version: Parent.foundationVersion, format: "json", traits: traits,
      limits: Limit.ofFoundationJSON)
  }

  func codec<Model>(for message: Message<Model>) -> any AnyCodec {
    message.codec(
      encode: { try $0.serializeJSON(sortsKeys ? .sortedKeys : []) },
      decode: { try Model(serializedJSON: $0) },
      peek: message.jsonPath.map { path in { try follow(path, in: $0) } })
  }
}

private func follow(_ path: JSONPath, in data: Data) throws -> Peeked {
  var place: Any? = try JSONSerialization.jsonObject(with: data, options: .fragmentsAllowed)
  for step in path.steps {
    switch step {
    case .member(let name): place = (place as? [String: Any])?[name]
    case .first: place = (place as? [Any])?.first
    }
  }
  guard let place, !isJSONNull(place) else { return nil }
  return try path.scalar.init(jsonObject: place)
}
