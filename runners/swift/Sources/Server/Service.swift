import Foundation
import Harness

struct Response {
  var status: UInt32
  var headers: [(name: String, value: String)]
  var body: Data
}

/// An RFC 9457 problem.
private struct Problem: Error, Encodable {
  let title: String
  let status: UInt32
  let detail: String

  var response: Response {
    var headers = [("Content-Type", "application/problem+json")]
    if status == 405 { headers.append(("Allow", "GET, HEAD")) }
    if status == 406 { headers.append(("Vary", "Accept, Accept-Encoding")) }
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    return Response(status: status, headers: headers, body: (try? encoder.encode(self)) ?? Data())
  }
}

/// The routes. It never changes, so every thread shares it.
final class Service {
  private enum Route {
    case health, list
    case get(key: Bytes)
  }

  private let config: Config
  private let store: Store
  private let offers: Offers
  private let healthPath = segments(of: "/healthz")
  private let listPath: [Bytes]
  private let getPath: [Bytes]
  private let keySegment: Int?
  /// Keyed on bytes, because Swift's strings would make one key of several.
  private let positions: [Bytes: Int]

  init(_ config: Config, _ store: Store) {
    (self.config, self.store, offers) = (config, store, Offers(store.formats))
    (listPath, getPath) = (segments(of: config.routes.list), segments(of: config.routes.get))
    keySegment = getPath.firstIndex(of: Bytes("{id}".utf8))
    positions = Dictionary(zip(config.keys.map { Bytes($0.utf8) }, 0..<store.count)) { first, _ in
      first
    }
  }

  func answer(_ request: Request) -> Response {
    let start = Parent.now()
    let response: Response
    do {
      response = try handle(request)
    } catch {
      let crash = Problem(title: "Internal Server Error", status: 500, detail: "\(error)")
      response = (error as? Problem ?? crash).response
    }
    if config.logRequests == true {
      Parent.log(
        "\(request.method.debugDescription) \(request.path.debugDescription) \(response.status) "
          + "\(response.body.count) B \(milliseconds(Parent.now() - start)) ms")
    }
    return response
  }

  private func handle(_ request: Request) throws -> Response {
    guard let route = route(segments(of: request.path)) else {
      let detail = "this server has only \(config.routes.list) and \(config.routes.get)"
      throw Problem(title: "Not Found", status: 404, detail: detail)
    }
    guard request.method == "GET" || request.method == "HEAD" else {
      throw Problem(title: "Method Not Allowed", status: 405, detail: "this server only reads; use GET")
    }
    switch route {
    case .health:
      return Response(status: 200, headers: [("Content-Type", "text/plain")], body: Data("ok\n".utf8))
    case .list:
      return try encode(.page(page(request)), for: request)
    case .get(let key):
      guard let position = positions[key] else {
        throw Problem(title: "Not Found", status: 404, detail: "no record has that key")
      }
      return try encode(.record(position), for: request)
    }
  }

  private func route(_ path: [Bytes]) -> Route? {
    if path == listPath { return .list }
    if path == healthPath { return .health }
    guard let keySegment, path.count == getPath.count,
      path.indices.allSatisfy({ $0 == keySegment || path[$0] == getPath[$0] })
    else { return nil }
    return .get(key: path[keySegment])
  }

  private func page(_ request: Request) throws -> Range<Int> {
    let paging = config.paging
    let usual = paging.defaultLimit == 0 ? store.count : paging.defaultLimit
    let start = min(try number(paging.start, in: request) ?? 0, store.count)
    return start..<start + min(try number(paging.limit, in: request) ?? usual, store.count - start)
  }

  private func number(_ name: String, in request: Request) throws -> Int? {
    guard let digits = request.parameter(name) else { return nil }
    guard !digits.isEmpty, digits.allSatisfy((UInt8(ascii: "0")...UInt8(ascii: "9")).contains) else {
      throw Problem(title: "Bad Request", status: 400, detail: "\(name) must be a whole number, 0 or more")
    }
    return Int(String(decoding: digits, as: UTF8.self)) ?? .max
  }

  private func encode(_ selection: Selection, for request: Request) throws -> Response {
    guard let offer = offers.best(for: request.accept) else {
      let detail = "the types on offer are " + offers.all.map(\.mediaType).joined(separator: ", ")
      throw Problem(title: "Not Acceptable", status: 406, detail: detail)
    }
    let start = Parent.now()
    let body = try offer.format.encode(selection)
    let headers = [
      ("Server-Timing", "encode;dur=" + milliseconds(Parent.now() - start)),
      ("Content-Type", offer.mediaType), ("Vary", "Accept, Accept-Encoding"),
    ]
    return Response(status: 200, headers: headers, body: body)
  }
}

private func milliseconds(_ nanoseconds: UInt64) -> String {
  String(nanoseconds / 1_000_000) + "." + String(1_000_000 + nanoseconds % 1_000_000).dropFirst()
}
