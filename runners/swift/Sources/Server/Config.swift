import Harness

/// The part of the CONFIG file that this server honours. See docs/runner-protocol.md.
struct Config: Decodable {
  struct Routes: Decodable {
    let list: String
    let get: String
  }

  struct Paging: Decodable {
    let start: String
    let limit: String
    let defaultLimit: Int
  }

  struct Format: Decodable {
    let name: String
    let mediaTypes: [String]
  }

  struct Limits: Decodable {
    let clientTimeoutMs: Int
    let bodyBytes: Int?
  }

  struct Browser: Decodable {
    let page: String
    let origins: String
  }

  struct Identity: Decodable {
    let certificate: String
    let key: String
  }

  struct Payload: Decodable {
    let message: String
    let data: [String: String]
    let sent: String?
  }

  let listen: String
  let routes: Routes
  let paging: Paging
  let formats: [Format]
  let libraries: [String]
  let data: [String: String]
  let keys: [String]
  let payloads: [Payload]?
  let levels: [String: Int]?
  let etag: Bool?
  let asSent: Bool?
  let browser: Browser?
  let tls: Identity?
  let floor: Bool?
  let logRequests: Bool?
  let limits: Limits?
}

/// The line that says that the server listens.
struct Ready: Encodable {
  let `protocol` = Parent.protocolVersion
  let runtime = Parent.runtime
  let http: String
  let grpc = ""
  let libraries: [Library]
  let chosen: [String: String]
  let operations = ["list", "get", "accept"]
  let transports = ["http1"]
  let compressions = ["none", "gzip"]
  /// Every library works on the app's own structs, so plain and generated objects are the same.
  let features =
    ["floor", "request-log", "payloads", "objects", "etag", "as-sent", "browser"]
    + (hasTLS ? ["tls"] : [])
}
