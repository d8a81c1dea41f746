// The loop that someone would write by hand around the exported models, with nothing of the harness.
// Usage: loop LIBRARY OPERATION MESSAGE FILE. For each count on stdin it prints the time taken.
import Foundation
import Models
import Wire

@inline(__always) func repeatOnRequest(_ work: () throws -> Int) throws {
  print("ready")
  fflush(nil)
  while let count = readLine().flatMap({ Int($0) }) {
    var sink = 0
    let start = DispatchTime.now().uptimeNanoseconds
    for _ in 0..<count { sink &+= try work() }
    print("{\"ns\":\(DispatchTime.now().uptimeNanoseconds - start),\"sink\":\(sink)}")
    fflush(nil)
  }
}

@inline(__always) func run<Model: WireModel>(_: Model.Type, _ job: String, _ data: Data) throws {
  let (encoder, decoder) = (JSONEncoder.forModels(), JSONDecoder.forModels())
  switch job {
  case "Codable encode":
    let value = try decoder.decode(Model.self, from: data)
    try repeatOnRequest { try encoder.encode(value).count }
  case "Codable decode":
    try repeatOnRequest { withExtendedLifetime(try decoder.decode(Model.self, from: data)) { 1 } }
  case "whichwire-protobuf encode":
    let value = try Model(protobuf: data)
    try repeatOnRequest { value.protobufData().count }
  default:
    try repeatOnRequest { withExtendedLifetime(try Model(protobuf: data)) { 1 } }
  }
}

let words = CommandLine.arguments
let data = try Data(contentsOf: URL(fileURLWithPath: words[4]))
if words[3] == "Tasks" {
  try run(Tasks.self, words[1] + " " + words[2], data)
} else {
  try run(TaskMessage.self, words[1] + " " + words[2], data)
}
