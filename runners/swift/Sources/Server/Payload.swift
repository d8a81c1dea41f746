import Foundation
import Harness
import Wire

/// One of an API's endpoints, or an upload, in one library.
struct Payload {
  let samples: Int
  let encode: (_ sample: Int) throws -> Data
  let accept: (Data) throws -> Void

  /// The samples are in `format`, which is json or protobuf.
  init<M: AnyMessage>(_ message: M, _ samples: [Data], in format: String, _ adapter: any Adapter) throws {
    guard let codec = try message.codec(from: adapter) as? Codec<M.Model> else {
      throw WireError("\(adapter.library.name) has a type of its own for \(message.name)")
    }
    let values = try samples.map {
      try format == "json"
        ? JSONDecoder.forModels().decode(M.Model.self, from: $0) : M.Model(protobuf: $0, maxDepth: 1000)
    }
    self.samples = values.count
    encode = { try codec.encode(values[$0]) }
    accept = { withExtendedLifetime(try codec.decode($0)) {} }
  }
}
