/// The media types that the server can answer in, in its order of preference.
struct Offers {
  struct Offer {
    let mediaType: String
    let format: Store.Format
    /// The ranges that match it, the least specific first. An alias has nil for the wildcards.
    fileprivate let ranges: [Bytes?]
  }

  /// How well a header suits an offer. The greatest wins.
  private typealias Rank = (quality: Double, specificity: Int, earliness: Int)

  let all: [Offer]

  init(_ formats: [Store.Format]) {
    all = formats.flatMap { format in
      format.mediaTypes.map { type in
        let ranges = ["*/*", type.prefix { $0 != "/" } + "/*", type]
        let isUsual = type == format.mediaTypes.first
        return Offer(
          mediaType: type, format: format, ranges: ranges.map { isUsual || $0 == type ? Bytes($0.utf8) : nil }
        )
      }
    }
  }

  /// Picks by an Accept header, as docs/runner-protocol.md lays down.
  func best(for accept: Bytes) -> Offer? {
    if let named = all.first(where: { $0.ranges.last == accept }) { return named }
    let wishes = Self.parse(accept)
    if wishes.isEmpty { return all.first }
    var best: (offer: Offer, rank: Rank)?
    for offer in all {
      var rank: Rank = (0, -1, 0)
      for (position, wish) in wishes.enumerated() {
        if let specificity = offer.ranges.firstIndex(of: wish.range), specificity > rank.specificity {
          rank = (wish.quality, specificity, -position)
        }
      }
      if rank.quality > 0, best.map({ rank > $0.rank }) ?? true { best = (offer, rank) }
    }
    return best?.offer
  }

  /// Whether an Accept-Encoding header allows gzip.
  static func allowsGzip(_ header: Bytes) -> Bool {
    let wishes = parse(header)
    let named = wishes.first { $0.range.elementsEqual("gzip".utf8) }
    let wish = named ?? wishes.first { $0.range.elementsEqual("*".utf8) }
    return (wish?.quality ?? 0) > 0
  }

  private static func parse(_ accept: Bytes) -> [(range: Bytes, quality: Double)] {
    var wishes: [[Bytes]] = [[[]]]
    var (quoted, escaped) = (false, false)
    for byte in accept {
      if quoted {
        quoted = escaped || byte != UInt8(ascii: "\"")
        escaped = !escaped && byte == UInt8(ascii: "\\")
        continue
      }
      let last = wishes.count - 1
      switch Unicode.Scalar(byte) {
      case "\"": quoted = true
      case ",": wishes.append([[]])
      case ";": wishes[last].append([])
      case " ", "\t": break
      case "A"..."Z": wishes[last][wishes[last].count - 1].append(byte | 0x20)
      default: wishes[last][wishes[last].count - 1].append(byte)
      }
    }
    return wishes.filter { !$0[0].isEmpty }.map { ($0[0], quality(among: $0.dropFirst())) }
  }

  /// A q-value that can't be read counts as 1, as a missing one does.
  private static func quality(among parameters: ArraySlice<Bytes>) -> Double {
    guard let parameter = parameters.first(where: { $0.starts(with: "q=".utf8) }),
      let value = Double(String(decoding: parameter.dropFirst(2), as: UTF8.self)),
      (0...1).contains(value)
    else { return 1 }
    return value
  }
}
