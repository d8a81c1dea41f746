# Bank statements, after Codete's 2017 comparison of JSON and Protobuf between Swift services and iOS.
name: bank
proto: bank.proto
message: AccountList
list: accounts

fake:
  AccountList.accounts: {length: 2}
  Account.transactions: {lengths: [1001, 10001]}
  Account.name: {values: [Current account, Savings account]}
  Account.balance: {min: 1000, max: 50000}
  Account.availableFunds: {min: 1000, max: 50000}
  Transaction.id: {sequence: 4100000}
  Transaction.transactionDate: {as: date, per_day: 20}
  Transaction.bookingDate: {as: date, per_day: 20}
  Transaction.principalDisposal: {as: person}
  Transaction.orderingCustomer: {as: person}
  Transaction.beneficiary: {as: person}
  Transaction.beneficiaryAccount: {as: iban}
  Transaction.details: {chars: [30, 62]}
  Transaction.amount: {min: 0.01, max: 99.99}

payloads:
  - {name: account/1, key: "1"}
  - {name: account/2, key: "2"}
  - {name: accountList}

routes:
  list: /accountList
  get: /account/{id}
media_types:
  application/octet-stream: protobuf
  application/x-google-protobuf: protobuf

scenarios:
  # The original paused its JSON users longer than its Protobuf users. Here nobody pauses.
  - name: published
    payloads: [account/1, account/2, accountList]
    objects: generated
    users: [20, 50, 100, 200, 300]
    rounds: 1
    timeout: 60s
