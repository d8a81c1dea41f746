import Foundation
import Wire

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Fetches models from a service that picks its format by the Accept header.
public struct Client: Sendable {
  public enum Format: String, Sendable {
    case json = "application/json"
    case protobuf = "application/x-protobuf"
  }

  /// A decoded reply, and what it cost.
  public struct Fetched<Value: Sendable>: Sendable {
    public let value: Value
    /// The time until the body was in memory.
    public let requestSeconds: Double
    /// That, plus decoding.
    public let totalSeconds: Double
  }

  /// A reply whose status is not 200.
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

  /// Requests a path, whose segments are escaped here, and decodes the reply.
  public func fetch<Value: WireModel>(
    _: Value.Type, path: [String], query: [(name: String, value: Int?)] = []
  ) async throws -> Fetched<Value> {
    var headers = headers
    headers["Accept"] = format.rawValue
    let reply = try await session.get(try url(path, query), headers: headers)
    guard reply.response.statusCode == 200 else {
      throw Refusal(status: reply.response.statusCode, body: reply.body)
    }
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

  private func url(_ path: [String], _ query: [(name: String, value: Int?)]) throws -> URL {
    guard var parts = URLComponents(url: baseURL, resolvingAgainstBaseURL: true) else {
      throw URLError(.badURL)
    }
    let allowed = CharacterSet.urlPathAllowed.subtracting(CharacterSet(charactersIn: "/"))
    if parts.percentEncodedPath.hasSuffix("/") { parts.percentEncodedPath.removeLast() }
    for segment in path {
      guard let escaped = segment.addingPercentEncoding(withAllowedCharacters: allowed) else {
        throw URLError(.badURL)
      }
      parts.percentEncodedPath += "/" + escaped
    }
    let items = query.compactMap { item in
      item.value.map { URLQueryItem(name: item.name, value: String($0)) }
    }
    if !items.isEmpty { parts.queryItems = (parts.queryItems ?? []) + items }
    guard let url = parts.url else { throw URLError(.badURL) }
    return url
  }
}
