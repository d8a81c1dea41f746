import Foundation
import Harness
import Wire

/// What a request asks for.
enum Selection: Hashable {
  case page(Range<Int>)
  case record(Int)
  case sample(Int, of: Int)
}

/// The payload as ready models, with an encoder for each format on offer.
struct Store {
  struct Format {
    let name: String
    let mediaTypes: [String]
    let library: String
    let encode: (Selection) throws -> Data
    let payloads: [Payload]
  }

  private(set) var formats: [Format] = []
  let count: Int
  /// Each payload's JSON as it was recorded, where that is to be sent in place of ours.
  let sent: [[Data]?]

  init<R: AnyRecords>(_ shape: R, _ catalog: Catalog, _ config: Config, _ adapters: [any Adapter]) throws {
    func file(_ format: String, of data: [String: String]) throws -> Data {
      guard let path = data[format] else { throw WireError("CONFIG has no \(format) data") }
      return try Data(contentsOf: URL(fileURLWithPath: path))
    }
    let binary = try R.Root(protobuf: file("protobuf", of: config.data), maxDepth: 1000)
    // An Any keeps only the form that it was decoded from.
    let text =
      try catalog.holdsAny
      ? JSONDecoder.forModels().decode(R.Root.self, from: file("json", of: config.data)) : binary
    count = shape.all(binary).count
    sent = try (config.payloads ?? []).map { payload in
      guard config.asSent == true, let path = payload.sent else { return nil }
      return try unframe(Data(contentsOf: URL(fileURLWithPath: path)))
    }

    for format in config.formats {
      let able = adapters.filter { $0.library.format == format.name }
      guard let adapter = able.first(where: { config.libraries.contains($0.library.name) }) ?? able.first,
        let encodeRoot = (try adapter.codec(for: shape.root) as? Codec<R.Root>)?.encode,
        let encodeRecord = (try adapter.codec(for: shape.record) as? Codec<R.Record>)?.encode
      else { continue }
      let root = format.name == "protobuf" ? binary : text
      let (records, page) = (shape.all(root), shape.page)
      let source = format.name == "protobuf" || !catalog.holdsAny ? "protobuf" : "json"
      let payloads = try (config.payloads ?? []).map { payload in
        guard let message = catalog.messages.first(where: { $0.name == payload.message }) else {
          throw WireError("no message is named \(payload.message)")
        }
        return try Payload(message, unframe(file(source, of: payload.data)), in: source, adapter)
      }
      let encode: (Selection) throws -> Data = { selection in
        switch selection {
        case .sample(let sample, let payload): return try payloads[payload].encode(sample)
        case .record(let index): return try encodeRecord(records[index])
        case .page(let range):
          guard let page, range != records.indices else { return try encodeRoot(root) }
          return try encodeRoot(page(root, range))
        }
      }
      formats.append(
        Format(
          name: format.name, mediaTypes: format.mediaTypes, library: adapter.library.name,
          encode: config.floor == true ? KeptReplies(encode).reply : encode, payloads: payloads))
    }
  }
}

/// The floor: each reply is encoded once.
private final class KeptReplies {
  /// Bounds what a client that walks through every possible page can make the server keep.
  private static let maxBytes = 1 << 30

  private let encode: (Selection) throws -> Data
  private let lock = NSLock()
  private var replies: [Selection: Data] = [:]
  private var bytes = 0

  init(_ encode: @escaping (Selection) throws -> Data) { self.encode = encode }

  func reply(to selection: Selection) throws -> Data {
    lock.lock()
    defer { lock.unlock() }
    if let kept = replies[selection] { return kept }
    if bytes > Self.maxBytes { (replies, bytes) = ([:], 0) }
    let body = try encode(selection)
    replies[selection] = body
    bytes += body.count + 128
    return body
  }
}
