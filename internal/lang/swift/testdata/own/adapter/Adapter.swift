import Foundation
import Harness
import TidyJSON
import Wire

let adapter = TidyAdapter()

struct TidyAdapter: Adapter {
  let library = Library(version: schemaVersion, format: "json", limits: Limit.ofModels)

  func codec<Model>(for message: Message<Model>) -> any AnyCodec {
    let encoder = tidy(JSONEncoder.forModels())
    let decoder = JSONDecoder.forModels()
    return message.codec(
      encode: { try encoder.encode($0) },
      decode: { try decoder.decode(Model.self, from: $0) })
  }
}
