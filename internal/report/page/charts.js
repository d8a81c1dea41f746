/* global Plot, d3, document, getComputedStyle, addEventListener */
// Draws each [data-chart] with Observable Plot. Labels are user text, so they only ever become text nodes.

/**
 * These mirror the types in outline/chart.go.
 * @typedef {{label: string, format: string, value: number, x: number, text?: string, low?: number,
 *   high?: number, part?: string, mark?: string}} Point
 * @typedef {{kind: string, title: string, unit: string, max?: number, widest?: string, log?: boolean,
 *   x: {title: string, log?: boolean, names?: string[]}, points: Point[]}} Chart
 * @typedef {{name: string, per: number}} Unit
 */

const FONT_SIZE = 12;
const BOLD_WIDTH = 1.15;
const STYLE = { fontSize: `${FONT_SIZE}px`, fontFamily: "inherit", background: "transparent" };
const DASHES = ["none", "2 3", "8 3 2 3", "1 6", "12 4", "8 3 2 3 2 3", "4 7"];
/** Today's line and the advised one are told apart by their pattern, from each other and from the thin rest.
 * @type {Record<string, {thickness: number, dash: string}>} */
const LINE_STYLES = {
  today: { thickness: 3, dash: "7 4" },
  advised: { thickness: 4, dash: "none" },
  "today, advised": { thickness: 4, dash: "none" },
};

/** The phases of a fetch have the same colours in every bar, so that one legend serves them all.
 * @type {Record<string, string>} */
const PHASE_COLOURS = {
  connect: "color-mix(in srgb, var(--muted) 25%, var(--card))",
  TLS: "color-mix(in srgb, var(--muted) 55%, var(--card))",
  encode: "#b5367a",
  transfer: "#7384c9",
  decompress: "#c9b458",
  decode: "var(--ink)",
};

/** @param {string} format */
function colourOf(format) {
  return `var(--format-${/^[a-z0-9]+$/.test(format) ? format : "other"}, var(--format-other))`;
}

/** Picks the multiple of a unit that keeps an axis's numbers short.
 * @param {string} unit @param {number} largest @returns {Unit} */
function axisUnit(unit, largest) {
  const times = ["ns", "µs", "ms", "s"];
  const names = { bytes: ["bytes", "kB", "MB", "GB"], ns: times, us: times.slice(1), ms: times.slice(2) }[unit] ?? [unit];
  const power = Math.max(0, Math.min(names.length - 1, Math.floor(Math.log10(largest / 2) / 3)));
  return { name: names[power], per: 1000 ** power };
}

/** @param {number} value */
function shortNumber(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;

/** @param {string} text */
function widthOf(text) {
  return ruler.measureText(text).width;
}

/** Cuts a label from its start, since the end of a path says the most.
 * @param {string} text @param {number} width */
function fitted(text, width) {
  const characters = [...text.replace(/\s/g, " ")];
  let kept = characters.slice(-80);
  while (kept.length > 1 && widthOf(kept.join("")) > width) kept = kept.slice(1);
  return kept.length < characters.length ? `…${kept.slice(1).join("")}` : kept.join("");
}

/** @param {Point} point */
function markedLabel(point) {
  return point.mark ? `${point.label} ← ${point.mark}` : point.label;
}

/** Lays out one row per label around the given bars. Where labels would crowd the bars, they go above them.
 * @param {Chart} chart @param {number} width @param {Point[]} rows
 * @param {(insets: object) => object[]} bars */
function barFrame(chart, width, rows, bars) {
  const end = (/** @type {Point} */ row) => Math.max(row.value, row.high ?? 0);
  const largest = chart.max || Math.max(...rows.map(end)) || 1;
  const unit = axisUnit(chart.unit, largest);
  const labelWidth = Math.max(widthOf(chart.widest ?? "") * BOLD_WIDTH, ...rows.map((row) => widthOf(markedLabel(row)) * (row.mark ? BOLD_WIDTH : 1))) + 10;
  const above = labelWidth > width * 0.42;
  const drop = above ? 7 : 0;
  const marginLeft = above ? 4 : labelWidth;
  const marginRight = Math.max(...rows.map((row) => widthOf(row.text ?? ""))) + 10;
  const labels = (/** @type {Point[]} */ some, /** @type {string} */ fontWeight) => Plot.text(some, {
    y: "label", frameAnchor: "left", textAnchor: above ? "start" : "end", dx: above ? 0 : -7, dy: above ? -8 : 0, fontWeight,
    text: (/** @type {Point} */ row) => fitted(markedLabel(row), (width - 8) / (row.mark ? BOLD_WIDTH : 1)),
    fill: (/** @type {Point} */ row) => (row.mark?.endsWith("advised") ? "var(--good)" : "var(--ink)"),
  });
  return Plot.plot({
    width, marginLeft, marginRight, marginTop: 0, marginBottom: 34, style: STYLE, ariaLabel: chart.title,
    height: rows.length * (above ? 34 : 22) + 34,
    x: {
      domain: [0, largest], label: unit.name, labelAnchor: "center", labelArrow: "none", grid: true, tickSize: 0, clamp: true,
      ticks: Math.max(2, Math.min(6, (width - marginLeft - marginRight) / 70)),
      tickFormat: (/** @type {number} */ value) => shortNumber(value / unit.per),
    },
    y: { type: "band", domain: rows.map((row) => row.label), axis: null, padding: 0 },
    color: { type: "identity" },
    marks: [
      bars({ insetTop: above ? 17 : 3, insetBottom: 3 }),
      Plot.ruleY(rows.filter((row) => row.high), { y: "label", x1: (/** @type {Point} */ row) => row.low ?? 0, x2: end, dy: drop, marker: "tick" }),
      Plot.text(rows, { y: "label", x: end, text: "text", textAnchor: "start", dx: 5, dy: drop }),
      labels(rows.filter((row) => !row.mark), "normal"),
      labels(rows.filter((row) => row.mark), "bold"),
    ],
  });
}

/** @param {Chart} chart @param {number} width @returns {Element[]} */
function drawBars(chart, width) {
  return [barFrame(chart, width, chart.points, (insets) => Plot.barX(chart.points, {
    ...insets, y: "label", x1: 0, x2: "value", rx: 2,
    fill: (/** @type {Point} */ point) => colourOf(point.format),
  }))];
}

/** @param {Chart} chart @param {number} width @returns {Element[]} */
function drawStacks(chart, width) {
  /** @type {Map<string, Point>} */
  const rows = new Map();
  for (const point of chart.points) rows.set(point.label, { ...point, value: point.value + (rows.get(point.label)?.value ?? 0) });
  const segments = chart.points.filter((point) => point.value > 0);
  const parts = Object.keys(PHASE_COLOURS).filter((part) => segments.some((point) => point.part === part));
  return [
    barFrame(chart, width, [...rows.values()], (insets) => Plot.barX(segments, {
      ...insets, y: "label", x: "value",
      fill: (/** @type {Point} */ point) => PHASE_COLOURS[point.part ?? ""],
      title: (/** @type {Point} */ point) => `${point.part}: ${shortNumber(point.value)} ${chart.unit}`,
    })),
    legend(parts.map((part) => ({ label: part, stroke: PHASE_COLOURS[part], thickness: 10, dash: "none" }))),
  ];
}

/** Spans the values with ticks at 1, 2 and 5, or at the powers of ten alone where those would crowd.
 * @param {number[]} values */
function logScale(values) {
  const [least, most] = d3.extent(values);
  const steps = most / least > 50 ? [1] : [1, 2, 5];
  const all = d3.range(Math.floor(Math.log10(least)) - 1, Math.ceil(Math.log10(most)) + 2)
    .flatMap((/** @type {number} */ power) => steps.map((step) => step * 10 ** power));
  const ticks = all.slice(d3.bisectLeft(all, least) - 1, d3.bisectRight(all, most) + 1);
  return { type: "log", domain: d3.extent(ticks), ticks };
}

/** @param {Chart} chart @param {number} width @returns {Element[]} */
function drawLines(chart, width) {
  const points = chart.points.filter((point) => !chart.log || point.value > 0).sort((a, b) => a.x - b.x);
  if (points.length === 0) return [];
  const unit = axisUnit(chart.unit, d3.max(points, (/** @type {Point} */ point) => point.value));
  // Lines of one format share its colour, so a dash pattern tells them apart.
  const heads = [...new Map(chart.points.map((point) => [point.label, point])).values()];
  const lines = heads.map((head, i) => ({
    series: head.label, label: markedLabel(head), stroke: colourOf(head.format), thickness: 1.25,
    dash: DASHES[heads.slice(0, i).filter((other) => other.format === head.format && !other.mark).length % DASHES.length],
    ...LINE_STYLES[head.mark ?? ""],
  }));
  const names = chart.x.names;
  const positions = [...new Set(points.map((point) => point.x))];
  const yScale = chart.log ? logScale(points.map((point) => point.value / unit.per)) : { zero: true, nice: true, ticks: 4 };
  // A short span of seconds or records would get ticks between the whole numbers.
  const xTicks = names || d3.max(positions) <= 5 ? positions : 5;
  const plot = Plot.plot({
    width, height: 230, marginLeft: 46, marginRight: 16, marginTop: 24, marginBottom: 36, style: STYLE, ariaLabel: chart.title,
    x: {
      ...(chart.x.log ? logScale(positions) : { ticks: xTicks }),
      label: chart.x.title, labelAnchor: "center", labelArrow: "none", inset: names ? 20 : 4,
      tickFormat: names ? (/** @type {number} */ i) => fitted(names[i], (width - 60) / names.length) : shortNumber,
    },
    y: {
      ...yScale, grid: true, tickSize: 0, labelArrow: "none", tickFormat: shortNumber,
      label: unit.name + (chart.log ? " (log scale)" : ""), transform: (/** @type {number} */ value) => value / unit.per,
    },
    color: { type: "identity" },
    marks: [
      lines.map((line) => Plot.line(points.filter((point) => point.label === line.series), {
        x: "x", y: "value", stroke: line.stroke, strokeWidth: line.thickness, strokeDasharray: line.dash,
      })),
      positions.length > 20 ? null : Plot.dot(points, {
        x: "x", y: "value", r: 2.5, fill: (/** @type {Point} */ point) => colourOf(point.format),
        title: (/** @type {Point} */ point) => `${point.label}: ${shortNumber(point.value / unit.per)} ${unit.name}`,
      }),
    ],
  });
  return [plot, legend(lines)];
}

/** @param {{label: string, stroke: string, thickness: number, dash: string}[]} entries */
function legend(entries) {
  const list = Object.assign(document.createElement("p"), { className: "legend" });
  for (const entry of entries) {
    const swatch = d3.create("svg").attr("width", 30).attr("height", 10).attr("aria-hidden", true);
    swatch.append("path").attr("d", "M0,5H30").attr("stroke-width", entry.thickness).attr("stroke-dasharray", entry.dash).style("stroke", entry.stroke);
    list.appendChild(document.createElement("span")).append(swatch.node(), entry.label);
  }
  return list;
}

/** @type {Record<string, (chart: Chart, width: number) => Element[]>} */
const PAINTERS = { bars: drawBars, stacks: drawStacks, lines: drawLines };
const holders = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-chart]")]);

/** Draws the charts whose width changed. One in a closed fold waits until it opens. */
function drawAll() {
  const widths = holders.map((holder) => (holder.closest("details:not([open])") ? 0 : holder.clientWidth));
  holders.forEach((holder, i) => {
    if (widths[i] === 0 || holder.dataset.width === String(widths[i])) return;
    holder.dataset.width = String(widths[i]);
    /** @type {Chart} */
    const chart = JSON.parse(holder.dataset.chart ?? "");
    if (chart.points?.length) holder.replaceChildren(...PAINTERS[chart.kind](chart, widths[i]));
  });
}

drawAll();
addEventListener("resize", drawAll);
document.addEventListener("toggle", drawAll, true);
