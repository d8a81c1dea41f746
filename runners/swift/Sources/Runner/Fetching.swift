import Foundation
import Harness
import Wire
import WireClient

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

private struct Order: Decodable {
  let url: URL
  let headers: [String: String]?
  let newConnection: Bool?

  enum CodingKeys: String, CodingKey {
    case url, headers
    case newConnection = "new_connection"
  }
}

private struct Outcome: Encodable {
  let status: Int
  let bytes: Int
  let requestNs: UInt64
  let decompressNs = 0
  let decodeNs: UInt64
  let contentType: String?
  let serverTiming: String?
}

private struct Failure: Error, Encodable {
  let error: String
  var unsupported = false
}

func fetch(with codec: some AnyCodec) throws {
  // On Linux, URLSession is libcurl, which takes its proxy from the environment.
  setenv("no_proxy", "*", 1)
  var session = makeSession()
  try Parent.say("ready")
  while let line = readLine() {
    let order = try JSONDecoder().decode(Order.self, from: Data(line.utf8))
    if order.newConnection == true {
      session.invalidateAndCancel()
      session = makeSession()
    }
    do {
      try Parent.say(json: try outcome(of: try send(order, on: session), codec))
    } catch {
      try Parent.say(json: error as? Failure ?? Failure(error: describe(error)))
    }
  }
}

/// A URLError's full description holds the URL, whose query may hold a secret.
private func describe(_ error: any Error) -> String {
  error is URLError ? error.localizedDescription : String(describing: error)
}

private func outcome(of reply: Reply, _ codec: some AnyCodec) throws -> Outcome {
  let status = reply.response.statusCode
  let encoding = reply.header("Content-Encoding").flatMap { $0 == "identity" ? nil : $0 }
  var bytes = reply.body.count
  if let encoding {
    guard let length = reply.header("Content-Length").flatMap({ Int($0) }) else {
      throw Failure(error: "URLSession hides the size of a chunked \(encoding) reply", unsupported: true)
    }
    bytes = length
  }
  var decoding: UInt64 = 0
  do {
    if status == 200 { decoding = try draining { try timeDecoding(reply.body, codec) } }
  } catch {
    // URLSession undoes the compressions that it knows without saying so, and passes on the rest.
    guard let encoding, bytes == reply.body.count else { throw error }
    throw Failure(error: "this system's URLSession can't undo \(encoding)", unsupported: true)
  }
  return Outcome(
    status: status, bytes: bytes, requestNs: reply.nanoseconds, decodeNs: decoding,
    contentType: reply.header("Content-Type"), serverTiming: reply.header("Server-Timing"))
}

private func timeDecoding(_ body: Data, _ codec: some AnyCodec) throws -> UInt64 {
  let start = Parent.now()
  return withExtendedLifetime(try codec.decode(body)) { Parent.now() - start }
}

private final class NoRedirects: NSObject, URLSessionTaskDelegate {
  func urlSession(
    _ session: URLSession, task: URLSessionTask,
    willPerformHTTPRedirection response: HTTPURLResponse, newRequest request: URLRequest,
    completionHandler: @escaping (URLRequest?) -> Void
  ) {
    completionHandler(nil)
  }
}

private func makeSession() -> URLSession {
  let configuration = URLSessionConfiguration.ephemeral
  configuration.urlCache = nil
  configuration.httpShouldSetCookies = false
  configuration.connectionProxyDictionary = [:]
  // The host has its own time-out, which allows for a slow network.
  configuration.timeoutIntervalForRequest = 3600
  return URLSession(configuration: configuration, delegate: NoRedirects(), delegateQueue: nil)
}

/// Waits for the reply, so that decoding happens on the main thread and its large stack.
private func send(_ order: Order, on session: URLSession) throws -> Reply {
  final class Slot: @unchecked Sendable {
    var result: Result<Reply, any Error> = .failure(CancellationError())
  }
  let (slot, done) = (Slot(), DispatchSemaphore(value: 0))
  Task {
    do {
      slot.result = .success(try await session.get(order.url, headers: order.headers ?? [:]))
    } catch {
      slot.result = .failure(error)
    }
    done.signal()
  }
  done.wait()
  return try slot.result.get()
}
