/// What every generated message can do.
public typealias WireModel = Codable & JSONMapped & ProtobufMessage & Sendable
