/**
 * Returns a row's figures, or throws why there are none.
 * @param {string} path
 * @param {string} accept
 * @returns {Promise<string[]>}
 */
async function measure(path, accept) {
  const url = new URL(path, location.href);
  if (url.origin !== location.origin) throw new Error("That isn't a path of this service.");
  const start = performance.now();
  const reply = await fetch(url, { headers: { Accept: accept }, cache: "no-store" });
  const body = await reply.arrayBuffer();
  const elapsed = performance.now() - start;
  if (!reply.ok) throw new Error(`${reply.status}: ${JSON.parse(new TextDecoder().decode(body)).detail}`);
  const encode = /encode;dur=([0-9.]+)/.exec(reply.headers.get("Server-Timing") ?? "");
  if (!encode) throw new Error("That route returns no records.");
  const sent = Number(reply.headers.get("Content-Length")).toLocaleString("en");
  const coding = reply.headers.get("Content-Encoding") ?? "";
  return [body.byteLength.toLocaleString("en"), `${sent} ${coding}`, Number(encode[1]).toFixed(3), elapsed.toFixed(1)];
}

let latestRun = 0;

/** @param {string} path */
async function measureAll(path) {
  const run = ++latestRun;
  const rows = /** @type {NodeListOf<HTMLTableRowElement>} */ (document.querySelectorAll("tr[data-accept]"));
  for (const cell of document.querySelectorAll("td")) cell.remove();
  const label = [...document.querySelectorAll("option")].find((option) => option.value === path)?.getAttribute("label");
  /** @type {HTMLElement} */ (document.getElementById("shown")).textContent = label || `GET ${path}`;
  // The first request may pay for a connection, which would count against the first format.
  await measure(path, "*/*").catch(() => {});
  for (const row of rows) {
    const texts = await measure(path, row.dataset.accept ?? "").catch((error) => [error.message]);
    if (run !== latestRun) return;
    for (const text of texts) row.insertCell().textContent = text;
    if (texts.length === 1) row.cells[1].colSpan = 4;
  }
}

const input = /** @type {HTMLInputElement} */ (document.getElementById("path"));
input.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  measureAll(input.value);
});
measureAll(input.value);
