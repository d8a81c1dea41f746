import Foundation
import Harness
import Wire

/// Serves the workload that the CONFIG file on the command line describes, until stdin closes.
public func start(_ catalog: Catalog, ownAdapters: [any Adapter]) {
  do {
    guard CommandLine.arguments.count == 2 else { throw WireError("usage: server CONFIG") }
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    let config = try decoder.decode(
      Config.self, from: Data(contentsOf: URL(fileURLWithPath: CommandLine.arguments[1])))
    let builtIn = catalog.builtInAdapters(sortingKeys: config.etag == true)
    let adapters = (builtIn + ownAdapters).filter { serves($0, catalog.records) }
    let store = try Store(catalog.records, catalog, config, adapters)
    let address = try listen(config, Service(config, store))
    let chosen = Dictionary(uniqueKeysWithValues: store.formats.map { ($0.name, $0.library) })
    try Parent.say(json: Ready(http: address, libraries: adapters.map(\.library), chosen: chosen))
  } catch {
    Parent.fail(error, status: error is ListenError ? 2 : 1)
  }
  while readLine() != nil {}
  // exit would run clean-up code under threads that are still answering.
  _exit(0)
}

/// Paging needs the generated models, so a library with types of its own can't serve.
private func serves<R: AnyRecords>(_ adapter: any Adapter, _ records: R) -> Bool {
  (try? adapter.codec(for: records.root)) is Codec<R.Root>
    && (try? adapter.codec(for: records.record)) is Codec<R.Record>
}
