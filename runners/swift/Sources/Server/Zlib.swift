import CZlib
import Foundation
import Wire

func gzip(_ body: Data, level: Int) throws -> Data {
  try withStream(over: body) { stream in
    guard shim_start_gzip(stream, Int32(level)) == Z_OK else { throw WireError("zlib has no level \(level)") }
    defer { deflateEnd(stream) }
    return try drain(stream, limit: .max) { deflate(stream, Z_FINISH) }
  }
}

/// Stops once it has more than `limit` bytes, so a longer result is cut short.
func gunzip(_ body: Data, limit: Int) throws -> Data {
  try withStream(over: body) { stream in
    guard shim_start_gunzip(stream) == Z_OK else { throw WireError("zlib didn't start") }
    defer { inflateEnd(stream) }
    return try drain(stream, limit: limit) { inflate(stream, Z_NO_FLUSH) }
  }
}

/// Weak, since it stands for the body in any coding.
func entityTag(of body: Data) -> String {
  let sum = body.withUnsafeBytes { crc32(0, $0.bindMemory(to: Bytef.self).baseAddress, uInt($0.count)) }
  return "W/\"\(String(body.count, radix: 16))-\(String(sum, radix: 16))\""
}

private func withStream(over input: Data, _ use: (z_streamp) throws -> Data) rethrows -> Data {
  try input.withUnsafeBytes { bytes in
    var stream = z_stream()
    stream.next_in = UnsafeMutablePointer(mutating: bytes.bindMemory(to: Bytef.self).baseAddress)
    stream.avail_in = uInt(bytes.count)
    return try withUnsafeMutablePointer(to: &stream, use)
  }
}

private func drain(_ stream: z_streamp, limit: Int, step: () -> Int32) throws -> Data {
  let chunk = UnsafeMutableBufferPointer<Bytef>.allocate(capacity: 64 << 10)
  defer { chunk.deallocate() }
  var output = Data()
  var status = Z_OK
  while status != Z_STREAM_END, output.count <= limit {
    stream.pointee.next_out = chunk.baseAddress
    stream.pointee.avail_out = uInt(chunk.count)
    status = step()
    guard status == Z_OK || status == Z_STREAM_END else { throw WireError("zlib gave status \(status)") }
    output.append(UnsafeBufferPointer(rebasing: chunk.dropLast(Int(stream.pointee.avail_out))))
  }
  return output
}
