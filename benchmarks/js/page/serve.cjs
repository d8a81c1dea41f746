// Serves index.html to a Chromium of its own. For each line of input, it prints the page's nanoseconds per call.
//
//   node serve.cjs CHROMIUM JSON|protobufjs encode|decode PAYLOAD_FILE PROTO_FILE NODE_MODULES
const { spawn } = require("node:child_process");
const { mkdtempSync, readFileSync, rmSync } = require("node:fs");
const { createServer } = require("node:http");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { createInterface } = require("node:readline");

const [chromium, library, operation, payloadFile, protoFile, modules] = process.argv.slice(2);
const files = {
  "/": join(__dirname, "index.html"),
  "/long.js": join(modules, "long/umd/index.js"),
  "/protobuf.js": join(modules, "protobufjs/dist/protobuf.min.js"),
  "/bank.proto": protoFile,
  "/payload": payloadFile,
};

let waiting;
const server = createServer((request, response) => {
  const [path, line] = request.url.split("?");
  if (path === "/turn") {
    waiting = response;
    console.log(line);
  } else if (path in files) {
    response.end(readFileSync(files[path]));
  } else {
    response.writeHead(404).end();
  }
});

server.listen(0, "127.0.0.1", () => {
  const profile = mkdtempSync(join(tmpdir(), "by-hand-"));
  const browser = spawn(chromium, [
    "--headless", "--disable-gpu", "--disable-background-networking", "--no-proxy-server", `--user-data-dir=${profile}`,
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    "--remote-debugging-pipe", // it ends when this pipe closes
    `http://127.0.0.1:${server.address().port}/?library=${library}&operation=${operation}`,
  ], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  browser.on("exit", () => {
    rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
    process.exit();
  });
  createInterface({ input: process.stdin }).on("line", () => waiting.end()).on("close", () => browser.stdio[3].destroy());
});
