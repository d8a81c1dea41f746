async function measure(path, accept) {
  const url = new URL(path, location.href);
  if (url.origin !== location.origin) return ["not this service"];
  const start = performance.now();
  const reply = await fetch(url, { headers: { Accept: accept }, cache: "no-store" });
  const body = await reply.arrayBuffer();
  const elapsed = performance.now() - start;
  if (!reply.ok) return ["status " + reply.status];
  const coding = reply.headers.get("Content-Encoding");
  const sent = Number(reply.headers.get("Content-Length")).toLocaleString("en");
  const encode = /encode;dur=([0-9.]+)/.exec(reply.headers.get("Server-Timing"));
  return [
    body.byteLength.toLocaleString("en"),
    coding ? sent + " " + coding : "",
    encode ? Number(encode[1]).toFixed(3) : "",
    elapsed.toFixed(1),
  ];
}

async function measureAll(event) {
  event?.preventDefault();
  const path = document.getElementById("path").value;
  // The first request may pay for a connection, which would count against the first format.
  await measure(path, "*/*").catch(() => {});
  for (const row of document.querySelectorAll("tr[data-accept]")) {
    const figures = await measure(path, row.dataset.accept).catch(() => ["no reply"]);
    row.querySelectorAll(".figure").forEach((cell, i) => (cell.textContent = figures[i] ?? ""));
  }
}

document.getElementById("try").addEventListener("submit", measureAll);
measureAll();
