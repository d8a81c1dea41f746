// What generated code calls, once per field. These are specialised once per kind and kept out of
// line, which keeps a schema of a thousand fields quick to compile.

extension ProtobufReader {
  @inlinable @inline(never)
  public mutating func read<K: ProtobufKind>(_: K.Type) throws -> K.Value {
    try K.read(from: &self)
  }

  /// Reads a singular message. One that appears twice is merged, as Protobuf requires.
  @inlinable @inline(never)
  public mutating func merge<K: ProtobufNested>(_: K.Type, into field: inout K.Value?) throws {
    var value = field ?? K.zero
    field = nil
    try K.merge(into: &value, from: &self)
    field = value
  }

  /// Reads one element of a list, or a packed run of them.
  @inlinable @inline(never)
  public mutating func append<K: ProtobufKind>(_: K.Type, to list: inout [K.Value]) throws {
    if K.wireType == .delimited {
      if list.isEmpty { list.reserveCapacity(lengthOfRun()) }
    } else if tag & 7 == WireType.delimited.rawValue {
      return try appendPacked(K.self, to: &list)
    }
    list.append(try K.read(from: &self))
  }

  @inlinable
  mutating func appendPacked<K: ProtobufKind>(_: K.Type, to list: inout [K.Value]) throws {
    let bytes = try delimited()
    var run = self
    (run.next, run.end) = (next - bytes.count, next)
    if list.isEmpty { list.reserveCapacity(Self.countPacked(K.wireType, in: bytes)) }
    while run.next < run.end { list.append(try K.read(from: &run)) }
  }

  @usableFromInline
  static func countPacked(_ type: WireType, in bytes: UnsafeRawBufferPointer) -> Int {
    switch type {
    case .fixed64: bytes.count / 8
    case .fixed32: bytes.count / 4
    default: bytes.reduce(0) { $0 &+ ($1 < 0x80 ? 1 : 0) }
    }
  }

  /// Reads one entry of a map.
  @inlinable @inline(never)
  public mutating func insert<Key: ProtobufKind, K: ProtobufKind>(
    _: Key.Type, _: K.Type, into map: inout [Key.Value: K.Value]
  ) throws {
    let outer = try enterDelimited()
    var (key, value) = (Key.zero, K.zero)
    while let tag = try nextTag() {
      switch tag {
      case 1 << 3 | Key.wireType.rawValue: key = try Key.read(from: &self)
      case 2 << 3 | K.wireType.rawValue: try K.merge(into: &value, from: &self)
      default: try skip()
      }
    }
    leave(to: outer)
    map[key] = value
  }
}

extension ProtobufWriter {
  /// Writes a field, whatever its value.
  @inlinable @inline(never)
  public mutating func always<K: ProtobufKind>(_ number: UInt32, _: K.Type, _ value: K.Value) {
    if K.wireType == .startGroup { tag(number, .endGroup) }
    K.write(value, to: &self)
    tag(number, K.wireType)
  }

  @inlinable @inline(never)
  public mutating func unlessZero<K: ProtobufScalar>(
    _ number: UInt32, _: K.Type, _ value: K.Value
  ) {
    if !K.isZero(value) { always(number, K.self, value) }
  }

  @inlinable @inline(never)
  public mutating func optional<K: ProtobufKind>(_ number: UInt32, _: K.Type, _ value: K.Value?) {
    if let value { always(number, K.self, value) }
  }

  @inlinable @inline(never)
  public mutating func list<K: ProtobufKind>(_ number: UInt32, _: K.Type, _ list: [K.Value]) {
    for index in list.indices.reversed() { always(number, K.self, list[index]) }
  }

  @inlinable @inline(never)
  public mutating func packed<K: ProtobufScalar>(_ number: UInt32, _: K.Type, _ list: [K.Value]) {
    if list.isEmpty { return }
    let mark = count
    for index in list.indices.reversed() { K.write(list[index], to: &self) }
    length(since: mark)
    tag(number, .delimited)
  }

  @inlinable @inline(never)
  public mutating func map<Key: ProtobufKind, K: ProtobufKind>(
    _ number: UInt32, _: Key.Type, _: K.Type, _ map: [Key.Value: K.Value]
  ) {
    for (key, value) in map {
      let mark = count
      always(2, K.self, value)
      always(1, Key.self, key)
      length(since: mark)
      tag(number, .delimited)
    }
  }
}
