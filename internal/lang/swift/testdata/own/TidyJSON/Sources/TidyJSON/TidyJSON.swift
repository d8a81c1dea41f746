import Foundation

/// Stands for somebody's JSON library. Its mark is that keys come out sorted.
public func tidy(_ encoder: JSONEncoder) -> JSONEncoder {
  encoder.outputFormatting.insert(.sortedKeys)
  return encoder
}
