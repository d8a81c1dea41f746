import Foundation
import Wire

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Exchanges models with a service that picks its formats by Accept and Content-Type.
public struct Client: Sendable {
  public enum Format: String, Sendable {
    case json = "application/json"
    case protobuf = "application/x-protobuf"
  }

  /// A query's parameters, in order. Those that are nil are left out.
  public typealias Query = [(name: String, value: (any LosslessStringConvertible & Sendable)?)]

  /// A decoded reply, and what it cost.
  public struct Fetched<Value: Sendable>: Sendable {
    public let value: Value
    /// The time until the body was in memory.
    public let requestSeconds: Double
    /// That, plus decoding.
    public let totalSeconds: Double
  }

  /// A reply whose status is not from 200 to 299.
  public struct Refusal: Error {
    public let status: Int
    public let body: Data
  }

  public var baseURL: URL
  public var format: Format
  /// Sent with every request, for example Authorization.
  public var headers: [String: String] = [:]
  public var session: URLSession

  public init(baseURL: URL, format: Format = .protobuf, session: URLSession = .shared) {
    (self.baseURL, self.format, self.session) = (baseURL, format, session)
  }

  /// Sends a request, as `send` does, and decodes the reply.
  public func fetch<Value: WireModel>(
    _: Value.Type, method: String = "GET", path: [String], query: Query = [],
    headers: [String: String] = [:], body: (any WireModel)? = nil
  ) async throws -> Fetched<Value> {
    let reply = try await send(method: method, path: path, query: query, headers: headers, body: body)
    let start = DispatchTime.now().uptimeNanoseconds
    // A server that ignores Accept answers in JSON whatever was asked for.
    let isJSON = reply.response.mimeType?.hasSuffix("json") ?? (format == .json)
    let value =
      try isJSON
      ? JSONDecoder.forModels().decode(Value.self, from: reply.body) : Value(protobuf: reply.body)
    let decoding = DispatchTime.now().uptimeNanoseconds - start
    return Fetched(
      value: value, requestSeconds: Double(reply.nanoseconds) / 1e9,
      totalSeconds: Double(reply.nanoseconds + decoding) / 1e9)
  }

  /// Sends a request, with any body in the client's format. The path's segments and the query are
  /// escaped here, and `headers` win over the client's.
  @discardableResult
  public func send(
    method: String, path: [String], query: Query = [], headers: [String: String] = [:],
    body: (any WireModel)? = nil
  ) async throws -> Reply {
    var request = URLRequest(url: try url(path, query))
    request.httpMethod = method
    var formats = ["Accept": format.rawValue]
    if let body {
      formats["Content-Type"] = format.rawValue
      request.httpBody = try format == .json ? JSONEncoder.forModels().encode(body) : body.protobufData()
    }
    for (name, value) in [self.headers, formats, headers].joined() {
      request.setValue(value, forHTTPHeaderField: name)
    }
    let start = DispatchTime.now().uptimeNanoseconds
    let (data, response) = try await session.data(for: request)
    let nanoseconds = DispatchTime.now().uptimeNanoseconds - start
    guard let response = response as? HTTPURLResponse else { throw URLError(.badServerResponse) }
    guard (200..<300).contains(response.statusCode) else {
      throw Refusal(status: response.statusCode, body: data)
    }
    return Reply(response: response, body: data, nanoseconds: nanoseconds)
  }

  private func url(_ path: [String], _ query: Query) throws -> URL {
    guard var parts = URLComponents(url: baseURL, resolvingAgainstBaseURL: true) else {
      throw URLError(.badURL)
    }
    if parts.percentEncodedPath.hasSuffix("/") { parts.percentEncodedPath.removeLast() }
    for segment in path {
      parts.percentEncodedPath += "/" + (try escape(segment, in: .urlPathAllowed, andAlso: "/"))
    }
    for case (let name, let value?) in query {
      // URLComponents would leave a plus as it is, and servers read that as a space.
      let pair = try [name, value.description].map { try escape($0, in: .urlQueryAllowed, andAlso: "+&=;") }
      let earlier = parts.percentEncodedQuery.map { $0 + "&" } ?? ""
      parts.percentEncodedQuery = earlier + pair.joined(separator: "=")
    }
    guard let url = parts.url else { throw URLError(.badURL) }
    return url
  }

  private func escape(_ text: String, in part: CharacterSet, andAlso marks: String) throws -> String {
    let allowed = part.subtracting(CharacterSet(charactersIn: marks))
    guard let escaped = text.addingPercentEncoding(withAllowedCharacters: allowed) else {
      throw URLError(.badURL)
    }
    return escaped
  }
}
