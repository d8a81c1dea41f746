/** @param {number} bytes */
const count = (bytes) => bytes.toLocaleString("en");

/**
 * Returns a row's figures, or throws why there are none.
 * @param {URL} url
 * @param {string} accept
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} progress
 * @returns {Promise<string[]>}
 */
async function measure(url, accept, signal, progress) {
  if (url.origin !== location.origin) throw new Error("That isn't a path of this service.");
  performance.clearResourceTimings();
  const start = performance.now();
  const reply = await fetch(url, { headers: { Accept: accept }, cache: "no-store", signal });
  if (!reply.ok) throw new Error(`${reply.status}: ${(await reply.json()).detail}`);
  let bytes = 0;
  await reply.body?.pipeTo(new WritableStream({ write: (chunk) => progress((bytes += chunk.length)) }));
  const elapsed = performance.now() - start;
  const encode = /encode;dur=([0-9.]+)/.exec(reply.headers.get("Server-Timing") ?? "");
  if (!encode) throw new Error("That route returns no records.");
  // A server that compresses as it sends gives no length, and the browser counts it a moment later.
  await new Promise((wake) => setTimeout(wake));
  const [timing] = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByName(url.href));
  const sent = Number(reply.headers.get("Content-Length") ?? timing?.encodedBodySize ?? 0);
  const coding = reply.headers.get("Content-Encoding") ?? "";
  return [count(bytes), `${sent ? count(sent) : "?"} ${coding}`, Number(encode[1]).toFixed(3), elapsed.toFixed(1)];
}

/**
 * @param {HTMLTableRowElement} row
 * @param {string[]} texts
 */
function show(row, texts) {
  while (row.cells.length > 1) row.deleteCell(1);
  for (const text of texts) row.insertCell().textContent = text;
  if (texts.length === 1) row.cells[1].colSpan = 4;
}

const table = /** @type {HTMLTableElement} */ (document.querySelector("table"));
const input = /** @type {HTMLInputElement} */ (document.getElementById("path"));
const readButtons = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-read]"))];
let running = new AbortController();

async function measureAll() {
  running.abort();
  const { signal } = (running = new AbortController());
  const path = input.value;
  const rows = [...table.rows].slice(1);
  const name = readButtons.find((button) => button.dataset.read === path)?.dataset.label;
  table.createCaption().textContent = name ? `One reply of ${name}` : `GET ${path}`;
  table.ariaBusy = "true";
  for (const row of rows) show(row, ["Waiting…"]);
  // The first request may pay for a connection, which would count against the first format.
  await fetch("/healthz", { signal }).catch(() => {});
  for (const row of rows) {
    if (signal.aborted) return;
    show(row, ["Fetching…"]);
    const progress = (/** @type {number} */ bytes) => signal.aborted || show(row, [`Fetching… ${count(bytes)} bytes`]);
    const texts = await measure(new URL(path, location.href), row.dataset.accept ?? "", signal, progress).catch((error) => [error.message]);
    if (signal.aborted) return;
    show(row, texts);
  }
  table.ariaBusy = "false";
}

/** @param {Element} button */
async function copy(button) {
  const source = /** @type {Element} */ (button.previousElementSibling);
  getSelection()?.selectAllChildren(source);
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    // Over plain HTTP, only a page on this machine has the clipboard.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

for (const button of document.querySelectorAll("[data-copy]")) button.addEventListener("click", () => copy(button));

for (const button of readButtons) {
  button.addEventListener("click", () => {
    input.value = button.dataset.read ?? "";
    document.getElementById("formats")?.scrollIntoView();
    measureAll();
  });
}

// Another machine knows the service by another address.
for (const command of document.querySelectorAll(".command")) {
  command.textContent = command.textContent?.replaceAll(`'${document.body.dataset.origin}/`, `'${location.origin}/`) ?? "";
}

input.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  measureAll();
});
if (input.value) measureAll();
