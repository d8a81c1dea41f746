version: 1
name: library
proto: library.proto
imports: [.]
message: Shelf
list: books
peek: title

fake:
  Shelf.books: {length: 12}
  Book.id: {sequence: 100}
  Book.title: {chars: [10, 30]}
  Book.class: {values: [fiction, history]}
  Book.price: {min: 1, max: 40, decimals: 2}
  Book.note: {as: sentence, unset: 0.5}
  Book.tags: {lengths: [0, 2], as: word}
  Book.added: {as: date, per_day: 3}
  Book.code: {template: "B-###"}
fill:
  - {key: "101", field: loans, data: loans.csv, reading: {encoding: utf-8, separator: ";", decimal: comma, header_line: 1}}

payloads:
  - {name: page, first: 5}
  - {key: "101"}
  - {single: true}
  - {}
adapters: [adapter]

routes: {list: /books, get: "/books/{id}", save: /books, validate: /books/check}
paging: {start: from, limit: count, default_limit: 5}
envelope: book
media_types: {application/octet-stream: protobuf}
grpc: {service: library.Library, get: Find}
rules:
  title: {required: true, min_length: 1, max_length: 80}
  price: {min: 0, max: 100}
  class: {allowed: [fiction, history]}
  code: {pattern: '^B-'}

scenarios:
  - {name: browse, payloads: [page], operations: [list], transports: [http1], users: [2], rounds: 3, pause: 1ms, timeout: 5s}
  - {name: add, payloads: [single], operations: [save], rate: 20, duration: 1s, max_p99: 5s, max_failed_percent: 1}
