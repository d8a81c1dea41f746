import Foundation
import Harness
import Wire

/// Carries out one command of docs/runner-protocol.md.
public func start(_ catalog: Catalog, ownAdapters: [any Adapter]) {
  let shelf = Shelf(catalog: catalog, adapters: catalog.builtInAdapters() + ownAdapters)
  let words = Array(CommandLine.arguments.dropFirst())
  do {
    switch (words.first, words.count) {
    case ("list", 1):
      try Parent.say(json: Listing(libraries: shelf.adapters.map(\.library)))
    case ("time", 6):
      let codec = try shelf.codec(library: words[1], message: words[3])
      try time(codec, operation: words[2], input: words[4], output: words[5])
    case ("fetch", 3):
      try fetch(with: try shelf.codec(library: words[1], message: words[2]))
    default:
      throw WireError(
        "usage: list | time LIBRARY OPERATION MESSAGE INPUT OUTPUT | fetch LIBRARY MESSAGE")
    }
  } catch {
    Parent.fail(error)
  }
}

private struct Listing: Encodable {
  let `protocol` = Parent.protocolVersion
  let runtime = Parent.runtime
  let fetch = true
  let libraries: [Library]
}

private struct Shelf {
  let catalog: Catalog
  let adapters: [any Adapter]

  func codec(library: String, message name: String) throws -> any AnyCodec {
    guard let adapter = adapters.first(where: { $0.library.name == library }) else {
      throw WireError("no library is named \(library)")
    }
    guard let message = catalog.messages.first(where: { $0.name == name }) else {
      throw WireError("no message is named \(name)")
    }
    return try message.codec(from: adapter)
  }
}
