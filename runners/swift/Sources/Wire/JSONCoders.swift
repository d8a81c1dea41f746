import Foundation

extension JSONEncoder {
  /// An encoder that spells dates, non-finite numbers and slashes as the models' JSON does.
  public static func forModels() -> JSONEncoder {
    let encoder = JSONEncoder()
    encoder.outputFormatting = .withoutEscapingSlashes
    encoder.nonConformingFloatEncodingStrategy = .convertToString(
      positiveInfinity: "Infinity", negativeInfinity: "-Infinity", nan: "NaN")
    encoder.dateEncodingStrategy = .custom { date, encoder in
      try date.rfc3339.encode(to: encoder)
    }
    return encoder
  }
}

extension JSONDecoder {
  /// A decoder for what `JSONEncoder.forModels()` writes.
  public static func forModels() -> JSONDecoder {
    let decoder = JSONDecoder()
    decoder.nonConformingFloatDecodingStrategy = .convertFromString(
      positiveInfinity: "Infinity", negativeInfinity: "-Infinity", nan: "NaN")
    decoder.dateDecodingStrategy = .custom { try Date(rfc3339: String(from: $0)) }
    return decoder
  }
}
