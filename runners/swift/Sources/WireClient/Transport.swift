import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A whole reply, with any compression that URLSession knows already undone.
public struct Reply {
  public let response: HTTPURLResponse
  public let body: Data
  /// From sending the request until the body was in memory.
  public let nanoseconds: UInt64

  public func header(_ name: String) -> String? { response.value(forHTTPHeaderField: name) }
}

extension URLSession {
  /// Sends one GET.
  public func get(_ url: URL, headers: [String: String]) async throws -> Reply {
    var request = URLRequest(url: url)
    for (name, value) in headers { request.setValue(value, forHTTPHeaderField: name) }
    let start = DispatchTime.now().uptimeNanoseconds
    let (body, response) = try await data(for: request)
    let nanoseconds = DispatchTime.now().uptimeNanoseconds - start
    guard let response = response as? HTTPURLResponse else { throw URLError(.badServerResponse) }
    return Reply(response: response, body: body, nanoseconds: nanoseconds)
  }
}
