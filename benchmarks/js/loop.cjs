// The loop that one would write by hand, sharing nothing with the runner. For each line of input,
// it prints nanoseconds per call.
//
//   node loop.cjs JSON|protobufjs encode|decode PAYLOAD_FILE PROTO_FILE MESSAGE
const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");

const [library, operation, payloadFile, protoFile, message] = process.argv.slice(2);
const bytes = readFileSync(payloadFile);

let work;
if (library === "JSON") {
  const value = JSON.parse(bytes.toString());
  work = operation === "encode" ? () => Buffer.from(JSON.stringify(value)) : () => JSON.parse(bytes.toString());
} else {
  const type = require("protobufjs").loadSync(protoFile).lookupType(message);
  const value = type.decode(bytes);
  work = operation === "encode" ? () => type.encode(value).finish() : () => type.decode(bytes);
}

function nanosecondsPerCall(milliseconds) {
  const start = performance.now();
  let calls = 0;
  while (performance.now() - start < milliseconds) {
    for (let i = 0; i < 10; i++) if (work()) calls++;
  }
  return ((performance.now() - start) * 1e6) / calls;
}

Buffer.allocUnsafeSlow(30 << 20); // once glibc has freed a large block it keeps its pages, as in a long-lived process
nanosecondsPerCall(600);
console.log("ready");
createInterface({ input: process.stdin }).on("line", () => console.log(nanosecondsPerCall(50)));
