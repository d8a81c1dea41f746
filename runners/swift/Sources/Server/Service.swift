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
  var allow: String?

  enum CodingKeys: CodingKey { case title, status, detail }

  var response: Response {
    var headers = [("Content-Type", "application/problem+json")]
    if let allow { headers.append(("Allow", allow)) }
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
    case sample(Int, of: Int)
    case accept(payload: Int)

    var name: String {
      switch self {
      case .health: "health"
      case .list: "list"
      case .get, .sample: "get"
      case .accept: "accept"
      }
    }

    var methods: [String] {
      if case .accept = self { ["POST"] } else { ["GET", "HEAD"] }
    }
  }

  var maxBodyBytes: Int { config.limits?.bodyBytes ?? 16 << 20 }

  private let config: Config
  private let store: Store
  private let offers: Offers
  private let healthPath = segments(of: "/healthz")
  private let payloadsPath = segments(of: "/whichwire/payloads")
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
      response = try config.browser?.page(for: request) ?? handle(request)
    } catch {
      let crash = Problem(title: "Internal Server Error", status: 500, detail: "\(error)")
      response = (error as? Problem ?? crash).response
    }
    if config.logRequests == true {
      // The path itself may hold a record's key.
      let name = route(segments(of: request.path))?.name ?? "unknown"
      Parent.log(
        "\(request.method.debugDescription) \(name) \(response.status) "
          + "\(response.body.count) B \(milliseconds(Parent.now() - start)) ms")
    }
    return config.browser?.allowing(request, response) ?? response
  }

  private func handle(_ request: Request) throws -> Response {
    guard let route = route(segments(of: request.path)) else {
      let detail = "this server has only \(config.routes.list) and \(config.routes.get)"
      throw Problem(title: "Not Found", status: 404, detail: detail)
    }
    guard route.methods.contains(request.method) else {
      let allow = route.methods.joined(separator: ", ")
      throw Problem(title: "Method Not Allowed", status: 405, detail: "use \(allow)", allow: allow)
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
    case .sample(let sample, let payload):
      return try encode(.sample(sample, of: payload), for: request)
    case .accept(let payload):
      return try accept(payload, from: request)
    }
  }

  private func route(_ path: [Bytes]) -> Route? {
    if path == listPath { return .list }
    if path == healthPath { return .health }
    if path.starts(with: payloadsPath) { return payloadRoute(Array(path.dropFirst(payloadsPath.count))) }
    guard let keySegment, path.count == getPath.count,
      path.indices.allSatisfy({ $0 == keySegment || path[$0] == getPath[$0] })
    else { return nil }
    return .get(key: path[keySegment])
  }

  private func payloadRoute(_ rest: [Bytes]) -> Route? {
    let numbers = rest.map { Int(String(decoding: $0, as: UTF8.self)) ?? -1 }
    guard let payloads = store.formats.first?.payloads, let payload = numbers.first,
      payloads.indices.contains(payload)
    else { return nil }
    if numbers.count == 1 { return .accept(payload: payload) }
    guard numbers.count == 2, (0..<payloads[payload].samples).contains(numbers[1]) else { return nil }
    return .sample(numbers[1], of: payload)
  }

  private func accept(_ payload: Int, from request: Request) throws -> Response {
    let type = request.token("Content-Type")
    guard let offer = offers.all.first(where: { $0.mediaType == type }) else {
      let detail = "the Content-Type must be one of " + offers.all.map(\.mediaType).joined(separator: ", ")
      throw Problem(title: "Unsupported Media Type", status: 415, detail: detail)
    }
    guard let body = try plainBody(of: request), body.count <= maxBodyBytes else {
      throw Problem(title: "Content Too Large", status: 413, detail: "the limit is \(maxBodyBytes) bytes")
    }
    let start = Parent.now()
    do {
      try offer.format.payloads[payload].accept(body)
    } catch {
      throw Problem(title: "Bad Request", status: 400, detail: "the body isn't valid \(offer.format.name)")
    }
    let timing = "decode;dur=" + milliseconds(Parent.now() - start)
    return Response(status: 204, headers: [("Server-Timing", timing)], body: Data())
  }

  private func plainBody(of request: Request) throws -> Data? {
    switch request.token("Content-Encoding") ?? "identity" {
    case "identity":
      return request.body
    case "gzip":
      do {
        return try request.body.map { try gunzip($0, limit: maxBodyBytes) }
      } catch {
        throw Problem(title: "Bad Request", status: 400, detail: "the body isn't valid gzip")
      }
    default:
      throw Problem(title: "Unsupported Media Type", status: 415, detail: "the Content-Encoding must be gzip")
    }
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
    guard let offer = offers.best(for: request.list("Accept")) else {
      let detail = "the types on offer are " + offers.all.map(\.mediaType).joined(separator: ", ")
      throw Problem(title: "Not Acceptable", status: 406, detail: detail)
    }
    let start = Parent.now()
    var body = try offer.format.encode(selection)
    var timing = "encode;dur=" + milliseconds(Parent.now() - start)
    if case .sample(let sample, let payload) = selection, offer.format.name == "json" {
      body = store.sent[payload]?[sample] ?? body
    }
    var headers = [("Vary", "Accept, Accept-Encoding")]
    if config.etag == true {
      let tag = entityTag(of: body)
      headers += [("ETag", tag), ("Cache-Control", "private, no-cache")]
      if String(decoding: request.list("If-None-Match"), as: UTF8.self).contains(tag.dropFirst(2)) {
        return Response(status: 304, headers: headers + [("Server-Timing", timing)], body: Data())
      }
    }
    if Offers.allowsGzip(request.list("Accept-Encoding")) {
      let start = Parent.now()
      body = try gzip(body, level: config.levels?["gzip"] ?? 6)
      timing += ", compress;dur=" + milliseconds(Parent.now() - start)
      headers.append(("Content-Encoding", "gzip"))
    }
    headers += [("Server-Timing", timing), ("Content-Type", offer.mediaType)]
    return Response(status: 200, headers: headers, body: body)
  }
}

private func milliseconds(_ nanoseconds: UInt64) -> String {
  String(nanoseconds / 1_000_000) + "." + String(1_000_000 + nanoseconds % 1_000_000).dropFirst()
}
