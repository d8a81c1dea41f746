# Small nested documents that are validated and saved, after a 2024 comparison of JSON, gRPC and
# FlatBuffers services in Go.
name: documents
proto: documents.proto
message: GetAllByLimitAndOffsetResponse
peek: name

fake:
  GetAllByLimitAndOffsetResponse.documents: {length: 100}
  Document.name: {template: "{nouncommon}-###"}
  Document.goods: {lengths: [1, 1, 1, 1, 1, 1, 1, 1, 1, 2]}
  Department.code: {template: "D###"}
  Employee.name: {as: first-name}
  Employee.code: {template: "E####"}
  Price.categoryA: {template: "##.##"}
  Price.categoryB: {template: "##.##"}
  Price.categoryC: {template: "##.##"}
  Owner.secret: {template: "??#??#?#??"}
  Transaction.type: {values: [sale, refund, order]}
  Transaction.uuid: {template: "??##-####"}
  Transaction.pointCode: {template: "P###"}
  Delivery.company: {values: [DHL, UPS, FedEx, DPD]}
  Address.code: {as: postcode}
  Address.street: {template: "{streetname} St"}
  Address.apartment: {template: "##"}
  Goods.name: {as: word}
  Goods.amount: {min: 1, max: 20}
  Goods.code: {template: "G####"}

payloads:
  - {single: true}
  - {first: 10}

routes:
  list: /reports
  get: /reports/{id}
  save: /report
  validate: /report/validate
paging:
  start: offset
  default_limit: 10
envelope: docs
grpc:
  service: docs.DocumentService
  list: GetAllByLimitAndOffset
  save: Save
  validate: Validate

rules:
  department.code: {required: true, max_length: 100}
  delivery.company: {required: true}
  delivery.address.code: {required: true}
  delivery.address.country: {required: true}
  delivery.address.street: {required: true}

scenarios:
  - name: published
    payloads: [single]
    operations: [save, validate]
    transports: [http1, grpc]
    objects: generated
    rate: 1000
    duration: 60s
    max_p99: 1s
    max_failed_percent: 1
