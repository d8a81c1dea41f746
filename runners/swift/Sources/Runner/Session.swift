import CTransfer
import Foundation
import Harness

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A whole reply, with any compression that URLSession knows already undone.
struct Received {
  let response: HTTPURLResponse
  let body: Data
  /// From sending the request until the body was in memory.
  let nanoseconds: UInt64
  let transfer: Transfer

  func header(_ name: String) -> String? { response.value(forHTTPHeaderField: name) }
}

/// What the system says of a request. Each part is nil where it doesn't.
struct Transfer {
  var wireBytes: Int?
  var tlsNs: Int64?
}

/// A URLSession with no cache, cookies, proxy or redirects.
final class Session {
  let rootCA: String?
  private let session: URLSession
  private let delegate: Delegate

  init(trusting rootCA: String?) {
    let configuration = URLSessionConfiguration.ephemeral
    configuration.urlCache = nil
    configuration.httpShouldSetCookies = false
    configuration.connectionProxyDictionary = [:]
    // The host has its own time-out, which allows for a slow network.
    configuration.timeoutIntervalForRequest = 3600
    let delegate = Delegate(rootCA: rootCA)
    session = URLSession(configuration: configuration, delegate: delegate, delegateQueue: nil)
    (self.rootCA, self.delegate) = (rootCA, delegate)
  }

  deinit { session.invalidateAndCancel() }

  /// Waits for the reply, so that decoding happens on the main thread and its large stack.
  func send(_ request: URLRequest) throws -> Received {
    final class Slot: @unchecked Sendable {
      var result: Result<(Data, URLResponse, UInt64), any Error> = .failure(CancellationError())
    }
    let (slot, done) = (Slot(), DispatchSemaphore(value: 0))
    Task { [session] in
      do {
        let start = Parent.now()
        let (body, response) = try await session.data(for: request)
        slot.result = .success((body, response, Parent.now() - start))
      } catch {
        slot.result = .failure(error)
      }
      done.signal()
    }
    done.wait()
    let (body, response, nanoseconds) = try slot.result.get()
    guard let response = response as? HTTPURLResponse else { throw URLError(.badServerResponse) }
    return Received(response: response, body: body, nanoseconds: nanoseconds, transfer: delegate.transfer)
  }
}

private final class Delegate: NSObject, URLSessionTaskDelegate, @unchecked Sendable {
  func urlSession(
    _ session: URLSession, task: URLSessionTask,
    willPerformHTTPRedirection response: HTTPURLResponse, newRequest request: URLRequest,
    completionHandler: @escaping (URLRequest?) -> Void
  ) {
    completionHandler(nil)
  }

  #if canImport(Darwin)
    private let roots: [SecCertificate]
    private(set) var transfer = Transfer()

    init(rootCA: String?) {
      roots = (rootCA ?? "").components(separatedBy: "-----").filter { !$0.contains("CERTIFICATE") }
        .compactMap { Data(base64Encoded: $0, options: .ignoreUnknownCharacters) }
        .compactMap { SecCertificateCreateWithData(nil, $0 as CFData) }
    }

    func urlSession(
      _ session: URLSession, didReceive challenge: URLAuthenticationChallenge,
      completionHandler: @escaping (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
    ) {
      if let trust = challenge.protectionSpace.serverTrust, !roots.isEmpty {
        SecTrustSetAnchorCertificates(trust, roots as CFArray)
        if SecTrustEvaluateWithError(trust, nil) {
          return completionHandler(.useCredential, URLCredential(trust: trust))
        }
      }
      completionHandler(.performDefaultHandling, nil)
    }

    func urlSession(
      _ session: URLSession, task: URLSessionTask, didFinishCollecting metrics: URLSessionTaskMetrics
    ) {
      transfer.wireBytes = metrics.transactionMetrics.last.map { Int($0.countOfResponseBodyBytesReceived) }
    }
  #else
    init(rootCA: String?) { transfer_trust(rootCA) }

    var transfer: Transfer {
      let last = transfer_last()
      return Transfer(
        wireBytes: last.bytes < 0 ? nil : Int(last.bytes),
        tlsNs: 1000 * max(last.secured_us - last.connected_us, 0))
    }
  #endif
}
