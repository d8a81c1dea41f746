import Foundation

extension Config.Browser {
  /// The host's page, where the request is for that.
  func page(for request: Request) throws -> Response? {
    guard request.path == "/whichwire" else { return nil }
    let html = try Data(contentsOf: URL(fileURLWithPath: page))
    return Response(status: 200, headers: [("Content-Type", "text/html")], body: html)
  }

  /// The response as a page of an allowed origin needs it. A preflight gets leave in place of a 405.
  func allowing(_ request: Request, _ response: Response) -> Response {
    guard let origin = request.token("Origin"), origin.range(of: origins, options: .regularExpression) != nil
    else { return response }
    var allowed = response
    if request.method == "OPTIONS" {
      allowed = Response(
        status: 204, headers: [("Access-Control-Allow-Methods", "GET, HEAD, POST")], body: Data())
      if let headers = String(bytes: request.list("Access-Control-Request-Headers"), encoding: .utf8),
        !headers.isEmpty
      {
        allowed.headers.append(("Access-Control-Allow-Headers", headers))
      }
    }
    allowed.headers += [
      ("Access-Control-Allow-Origin", origin), ("Access-Control-Allow-Credentials", "true"),
      ("Access-Control-Expose-Headers", "Server-Timing"), ("Vary", "Origin"),
    ]
    return allowed
  }
}
