// An app that uses two exported packages. It answers each line of stdin with one line.
import Foundation
import Models
import ShopV1Models
import ShopV1WireClient
import Wire
import WireClient

func json(_ value: some Encodable) throws -> String {
  String(decoding: try JSONEncoder.forModels().encode(value), as: UTF8.self)
}

func answer(_ command: String, _ argument: String) async throws -> String {
  switch (command, Data(base64Encoded: argument), URL(string: argument)) {
  case ("protobuf", let bytes?, _):
    return try Catalog(protobuf: bytes).protobufData().base64EncodedString()
  case ("date", _, _):
    let date = try Date(rfc3339: argument)
    return "\(date.rfc3339) \(date.sinceUnixEpoch.seconds)"
  case ("list", _, let url?):
    return try json(await WireClient.Client(baseURL: url).list(start: 1, limit: 1).value)
  case ("get", _, let url?):
    return try json(await WireClient.Client(baseURL: url, format: .json).get("a/b é?").value)
  case ("order", _, let url?):
    var (client, order) = (ShopV1WireClient.Client(baseURL: url), PutOrdersByIdRequest())
    (client.headers, order.sku) = (["X-Trace": "own"], "bolt")
    let query: ShopV1WireClient.Client.Query = [("q", "1+1 = é&x"), ("n", 2), ("none", nil)]
    _ = try await client.putOrdersById("a/b", body: order, query: query, headers: ["X-Trace": "t1"])
    client.format = .json
    return try json(await client.putOrdersById("7", body: order).value)
  default:
    fatalError("no such command")
  }
}

while let line = readLine() {
  let words = line.split(separator: " ", maxSplits: 1, omittingEmptySubsequences: false)
  do {
    print(try await answer(String(words[0]), String(words[1])))
  } catch {
    print("error: \(error)")
  }
}
