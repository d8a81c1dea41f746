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
  }

  let listen: String
  let routes: Routes
  let paging: Paging
  let formats: [Format]
  let libraries: [String]
  let data: [String: String]
  let keys: [String]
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
  let operations = ["list", "get"]
  let transports = ["http1"]
  let compressions = ["none"]
  let features = ["floor", "request-log"]
}
