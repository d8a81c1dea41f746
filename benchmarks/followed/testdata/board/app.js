// A board of tasks that a page polls. One task is finished at every sixth poll.
/* eslint-disable no-unused-vars -- a step may need these */
const zlib = require("node:zlib");
const compression = require("compression");
const express = require("express");
const { tasks } = require("./db.json");

const page = `<script type="module">
for (let i = 0; i < 60; i++) await (await fetch("/api/board")).json();
document.title = "polled";
</script>`;

const app = express();
app.set("etag", false);
// paste: before your routes
let polls = 0;
app.get("/", (req, res) => res.send(page));
app.get("/api/board", (req, res) => {
  res.json({ finished: Math.floor(polls++ / 6), tasks: tasks.slice(0, 40) });
});
app.listen(process.env.PORT, "127.0.0.1");
