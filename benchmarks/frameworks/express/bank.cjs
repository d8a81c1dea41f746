// The bank example as Express's guide would write it. It shares no code with whichwire's server.
// Usage: node bank.cjs DATA_FILE. Prints its address, and ends with its input.
const { readFileSync } = require("node:fs");
const compression = require("compression");
const express = require("express");

const { accounts } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const app = express();
app.use(compression());

app.get("/accountList", (req, res) => {
  res.json({ accounts: accounts.slice(0, Number(req.query.limit)) });
});

app.get("/account/:id", (req, res) => {
  res.json(accounts.find((account) => account.id === Number(req.params.id)));
});

const server = app.listen(0, "127.0.0.1", () => console.log(`127.0.0.1:${server.address().port}`));
process.stdin.resume().on("end", () => process.exit());
