import CMicrohttpd
import Foundation
import Harness

struct ListenError: Error, CustomStringConvertible {
  let description: String

  init(_ address: String, _ cause: String) {
    description = "can't listen on \(address): \(cause); choose another address with --listen"
  }
}

let hasTLS = shim_has_tls() != 0

/// Starts libmicrohttpd with a thread per core, and returns the address that it listens on.
func listen(_ config: Config, _ service: Service) throws -> String {
  guard let colon = config.listen.lastIndex(of: ":"),
    let wanted = UInt16(config.listen[colon...].dropFirst())
  else { throw ListenError(config.listen, "it is not HOST:PORT") }
  let host = config.listen[..<colon]
  var port: Int32 = 0
  var cause: UnsafePointer<CChar>?
  let listener = shim_listen(String(host.filter { !"[]".contains($0) }), String(wanted), &port, &cause)
  if let cause { throw ListenError(config.listen, String(cString: cause).lowercased()) }

  signal(SIGPIPE, SIG_IGN)
  let threads = UInt32(ProcessInfo.processInfo.activeProcessorCount)
  let idleSeconds = UInt32(((config.limits?.clientTimeoutMs ?? 30_000) + 999) / 1000)
  let context = Unmanaged.passRetained(service).toOpaque()
  // The daemon keeps both pointers.
  let identity = hasTLS ? config.tls : nil
  let certificate = identity.flatMap { strdup($0.certificate) }
  let key = identity.flatMap { strdup($0.key) }
  guard shim_start(listener, threads, idleSeconds, certificate, key, handler, completed, context) != nil
  else {
    throw ListenError(config.listen, "libmicrohttpd didn't start")
  }
  return "\(host):\(port)"
}

/// A request's body as it comes in. `data` is nil once it has passed the limit.
private final class Upload {
  var data: Data? = Data()
}

/// A request's state is nil, then the service, and an `Upload` once a body has begun.
private let handler: MHD_AccessHandlerCallback = {
  context, connection, path, method, _, part, partSize, state in
  guard let context, let connection, let path, let method, let partSize, let state else {
    return shim_no
  }
  // The first call has only the headers. Answering it, or with a body unread, ends keep-alive.
  guard let known = state.pointee else {
    state.pointee = context
    return shim_yes
  }
  let service = Unmanaged<Service>.fromOpaque(context).takeUnretainedValue()
  let begun = known == context ? nil : Unmanaged<Upload>.fromOpaque(known).takeUnretainedValue()
  if let part, partSize.pointee != 0 {
    let upload = begun ?? Upload()
    if begun == nil { state.pointee = Unmanaged.passRetained(upload).toOpaque() }
    upload.data?.append(UnsafeBufferPointer(start: part, count: partSize.pointee))
    if (upload.data?.count ?? 0) > service.maxBodyBytes { upload.data = nil }
    partSize.pointee = 0
    return shim_yes
  }
  let request = Request(
    method: String(cString: method), path: String(cString: path), body: begun == nil ? Data() : begun?.data,
    connection: connection)
  return draining { send(service.answer(request), on: connection) }
}

private let completed: MHD_RequestCompletedCallback = { context, _, state, _ in
  if let upload = state?.pointee, upload != context { Unmanaged<Upload>.fromOpaque(upload).release() }
}

private func send(_ response: Response, on connection: OpaquePointer) -> MHD_Result {
  guard let reply = response.body.withUnsafeBytes({ shim_response($0.baseAddress, $0.count) }) else {
    return shim_no
  }
  defer { MHD_destroy_response(reply) }
  for (name, value) in response.headers { MHD_add_response_header(reply, name, value) }
  return MHD_queue_response(connection, response.status, reply)
}

/// A request, valid only while it is being answered.
struct Request {
  let method: String
  /// Still percent-encoded.
  let path: String
  /// It is nil where it was too large to keep.
  let body: Data?
  fileprivate let connection: OpaquePointer

  /// A header's value in lower case, without its parameters.
  func token(_ name: String) -> String? {
    guard let value = MHD_lookup_connection_value(connection, shim_headers, name) else { return nil }
    return String(cString: value).prefix { $0 != ";" && $0 != " " }.lowercased()
  }

  /// Every header with that name, joined.
  func list(_ wanted: String) -> Bytes {
    var joined = Bytes()
    visit(shim_headers) { name, value in
      guard strcasecmp(name, wanted) == 0 else { return }
      if !joined.isEmpty { joined.append(UInt8(ascii: ",")) }
      joined += bytes(value)
    }
    return joined
  }

  /// The first query parameter with that name.
  func parameter(_ wanted: String) -> Bytes? {
    var found: Bytes?
    visit(shim_query) { name, value in
      if found == nil, unescape(bytes(name)[...]).elementsEqual(wanted.utf8) {
        found = unescape(bytes(value)[...])
      }
    }
    return found
  }

  private typealias Visitor = (UnsafePointer<CChar>, UnsafePointer<CChar>?) -> Void

  private func visit(_ kind: MHD_ValueKind, _ visitor: Visitor) {
    let forward: MHD_KeyValueIterator = { context, _, name, value in
      if let name { context?.assumingMemoryBound(to: Visitor.self).pointee(name, value) }
      return shim_yes
    }
    withoutActuallyEscaping(visitor) { visitor in
      var stored = visitor
      withUnsafeMutablePointer(to: &stored) {
        _ = MHD_get_connection_values(connection, kind, forward, $0)
      }
    }
  }
}

private func bytes(_ text: UnsafePointer<CChar>?) -> Bytes {
  Bytes(UnsafeRawBufferPointer(start: text, count: text.map { strlen($0) } ?? 0))
}
