import Foundation
import Harness
import Wire

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

private struct Order: Decodable {
  let url: URL
  let headers: [String: String]?
  let newConnection: Bool?
  let rootCA: String?
  let upload: String?

  enum CodingKeys: String, CodingKey {
    case url, headers, upload
    case newConnection = "new_connection"
    case rootCA = "root_ca"
  }

  var request: URLRequest {
    var request = URLRequest(url: url)
    for (name, value) in headers ?? [:] { request.setValue(value, forHTTPHeaderField: name) }
    return request
  }
}

private struct Outcome: Encodable {
  let status: Int
  let bytes: Int
  let requestNs: UInt64
  let tlsNs: Int64?
  var encodeNs: UInt64 = 0
  let decompressNs = 0
  var decodeNs: UInt64 = 0
  let contentType: String?
  let serverTiming: String?

  init(_ reply: Received, bytes: Int) {
    (status, self.bytes, requestNs) = (reply.response.statusCode, bytes, reply.nanoseconds)
    (contentType, serverTiming) = (reply.header("Content-Type"), reply.header("Server-Timing"))
    tlsNs = reply.transfer.tlsNs
  }
}

private struct Failure: Error, Encodable {
  let error: String
  var unsupported = false
}

func fetch<C: AnyCodec>(with codec: C) throws {
  // On Linux, URLSession is libcurl, which takes its proxy from the environment.
  setenv("no_proxy", "*", 1)
  var session = Session(trusting: nil)
  var uploads: [String: C.Value] = [:]
  try Parent.say("ready")
  while let line = readLine() {
    let order = try JSONDecoder().decode(Order.self, from: Data(line.utf8))
    if order.newConnection == true || order.rootCA != session.rootCA {
      session = Session(trusting: order.rootCA)
    }
    do {
      if let file = order.upload {
        let value = try uploads[file] ?? codec.decode(Data(contentsOf: URL(fileURLWithPath: file)))
        uploads[file] = value
        try Parent.say(json: try draining { try post(value, as: order.request, on: session, codec) })
      } else {
        try Parent.say(json: try outcome(of: try session.send(order.request), codec))
      }
    } catch {
      try Parent.say(json: error as? Failure ?? Failure(error: describe(error)))
    }
  }
}

/// A URLError's full description holds the URL, whose query may hold a secret.
private func describe(_ error: any Error) -> String {
  error is URLError ? error.localizedDescription : String(describing: error)
}

private func post<C: AnyCodec>(_ value: C.Value, as request: URLRequest, on session: Session, _ codec: C)
  throws -> Outcome
{
  let start = Parent.now()
  let body = try codec.encode(value)
  let encoding = Parent.now() - start
  var request = request
  (request.httpMethod, request.httpBody) = ("POST", body)
  var outcome = Outcome(try session.send(request), bytes: body.count)
  outcome.encodeNs = encoding
  return outcome
}

private func outcome(of reply: Received, _ codec: some AnyCodec) throws -> Outcome {
  let encoding = reply.header("Content-Encoding").flatMap { $0 == "identity" ? nil : $0 }
  var bytes = reply.body.count
  if let encoding {
    guard let length = reply.header("Content-Length").flatMap({ Int($0) }) ?? reply.transfer.wireBytes else {
      throw Failure(
        error: "this system's URLSession hides the size of a chunked \(encoding) reply", unsupported: true)
    }
    bytes = length
  }
  var outcome = Outcome(reply, bytes: bytes)
  do {
    if outcome.status == 200 { outcome.decodeNs = try draining { try timeDecoding(reply.body, codec) } }
  } catch {
    // URLSession undoes the compressions that it knows without saying so, and passes on the rest.
    guard let encoding, bytes == reply.body.count else { throw error }
    throw Failure(error: "this system's URLSession can't undo \(encoding)", unsupported: true)
  }
  return outcome
}

private func timeDecoding(_ body: Data, _ codec: some AnyCodec) throws -> UInt64 {
  let start = Parent.now()
  return withExtendedLifetime(try codec.decode(body)) { Parent.now() - start }
}
