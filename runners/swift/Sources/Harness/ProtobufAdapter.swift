import Wire

/// The generated, dependency-free Protobuf code. It is not SwiftProtobuf.
struct ProtobufAdapter: Adapter {
  private static let maxDepth = 1000

  let library = Library(
    name: "whichwire-protobuf", version: "1", format: "protobuf",
    limits: Limit.ofModels + [
      Limit("message-depth", max: maxDepth, reason: "its decoder stops at \(maxDepth) levels")
    ])

  func codec<Model>(for message: Message<Model>) -> any AnyCodec {
    message.codec(
      encode: { $0.protobufData() },
      decode: { try Model(protobuf: $0, maxDepth: Self.maxDepth) })
  }
}
