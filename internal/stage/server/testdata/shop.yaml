# Every kind of field and rule, a list below the top level, and gRPC methods that wrap and echo the record.
proto: shop.proto
message: Catalog
data: shop.json
routes:
  list: /items
  get: /items/{id}
  save: /items
  validate: /items:check
paging: {start: from, limit: count}
grpc: {service: Shop, get: Find, save: Put}
rules:
  name: {required: true, max_length: 60}
  price: {required: true, min: 0, max: 1000}
  weight: {max: 0.1}
  color: {allowed: [PLAIN, RED]}
  rating: {allowed: [0, 5]}
  isbn: {max: 9007199254740996}
  tags: {max_length: 3, pattern: '^\S+$'}
  note: {max_length: 5}
  maker.country: {required: true, pattern: '^[A-Z]{2}$'}
  parts.name: {required: true}
  sizes: {max_length: 10}
  photo: {max_length: 100}
  listed: {allowed: [true, false]}
