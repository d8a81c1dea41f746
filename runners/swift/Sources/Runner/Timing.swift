import Foundation
import Harness
import Wire

/// One operation on one message. Capturing its argument keeps the loop from copying a model.
private typealias Call = () throws -> Int

/// Remembers how long the first of the calls that it sees took.
private struct FirstCall {
  private(set) var nanoseconds: UInt64?

  mutating func note<Result>(if wanted: Bool = true, _ work: () throws -> Result) rethrows -> Result {
    let start = Parent.now()
    let result = try draining(work)
    if wanted && nanoseconds == nil { nanoseconds = Parent.now() - start }
    return result
  }
}

func time(_ codec: some AnyCodec, operation: String, input: String, output: String) throws {
  let messages = try unframe(Data(contentsOf: URL(fileURLWithPath: input)))
  var first = FirstCall()
  let (calls, proof) =
    switch operation {
    case "encode", "decode": try recode(messages, codec, encoding: operation == "encode", &first)
    case "peek": try peek(messages, codec, &first)
    default: throw WireError("no operation is named \(operation)")
    }
  try proof.write(to: URL(fileURLWithPath: output))
  try Parent.say("ready \(first.nanoseconds ?? 0)")
  try runBatches(calls)
}

private func recode(
  _ messages: [Data], _ codec: some AnyCodec, encoding: Bool, _ first: inout FirstCall
) throws -> ([Call], proof: Data) {
  let (encode, decode) = (codec.encode, codec.decode)
  var calls: [Call] = []
  var proof = Data()
  for message in messages {
    let value = try first.note(if: !encoding) { try decode(message) }
    let encoded = try first.note(if: encoding) { try encode(value) }
    withUnsafeBytes(of: UInt32(encoded.count).littleEndian) { proof.append(contentsOf: $0) }
    proof.append(encoded)
    if encoding {
      calls.append { try encode(value).count }
    } else {
      calls.append { withExtendedLifetime(try decode(message)) { 1 } }
    }
  }
  return (calls, proof)
}

private func peek(
  _ messages: [Data], _ codec: some AnyCodec, _ first: inout FirstCall
) throws -> ([Call], proof: Data) {
  guard let peek = codec.peek else {
    throw WireError("the codec has no peek; give it one, or leave peek out of its operations")
  }
  let encoder = JSONEncoder.forModels()
  var proof = Data()
  for message in messages {
    let found: any Encodable = try first.note { try peek(message) } ?? JSONTree.null
    proof.append(try encoder.encode(found))
    proof.append(UInt8(ascii: "\n"))
  }
  return (messages.map { message in { try peek(message) == nil ? 0 : 1 } }, proof)
}

private func runBatches(_ calls: [Call]) throws {
  var next = 0
  while let line = readLine() {
    guard let count = Int(line), count >= 0 else { throw WireError("\(line) is not a count") }
    var sink = 0
    let start = Parent.now()
    for _ in 0..<count {
      sink &+= try draining(calls[next])
      next = next + 1 == calls.count ? 0 : next + 1
    }
    let elapsed = Parent.now() - start
    try Parent.say("{\"ns\":\(elapsed),\"sink\":\(sink)}")
  }
}
