// bank.cjs, migrated to protobufjs as that library's manual shows. A client gets JSON unless it asks for Protobuf.
// Usage: node migrated.cjs DATA_FILE PROTO_FILE
const { readFileSync } = require("node:fs");
const compression = require("compression");
const express = require("express");
const protobuf = require("protobufjs");

const PROTOBUF = "application/x-protobuf";
const Account = protobuf.loadSync(process.argv[3]).lookupType("bank.Account");

const { accounts } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const app = express();
app.use(compression({ filter: (req, res) => res.get("Content-Type") === PROTOBUF || compression.filter(req, res) }));

app.get("/account/:id", (req, res) => {
  const account = accounts.find((account) => account.id === Number(req.params.id));
  res.format({
    json: () => res.json(account),
    [PROTOBUF]: () => res.send(Account.encode(Account.fromObject(account)).finish()),
  });
});

const server = app.listen(0, "127.0.0.1", () => console.log(`127.0.0.1:${server.address().port}`));
process.stdin.resume().on("end", () => process.exit());
