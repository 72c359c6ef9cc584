"use strict";

const INK = "#1b2733", MUTED = "#566573", GRID = "#e8ecf0", MAIN = "#4388c2", BAND = "rgba(67,136,194,0.2)";
const NEEDS = [
  ["required", "required", MAIN],
  ["optional", "optional", "#f0b04a"],
  ["duties", "duties only", "#c3d4e3"],
  ["elsewhere", "elsewhere only", "#8f9aa5"],
];
const INTERVAL = ["95% interval", INK, "line"];
const ROW_HEIGHT = 29, LABEL_SIZE = 12.5, SMALL_SIZE = 11, FONT = getComputedStyle(document.body).fontFamily;

// Plotly reads tags in its labels, so everything that comes from an ad goes through here.
const plain = (text) => String(text).replace(/[&<>]/g, (c) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[c]);
const count = (number) => number.toLocaleString("en");
const brief = (number) => number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 });
const pluck = (rows, field) => rows.map((row) => row[field]);
const largest = (rows, ...fields) => Math.max(...fields.flatMap((field) => pluck(rows, field))) || 0.01;
const hasIntervals = (rows, field = "low") => rows.some((row) => row[field] !== null);

function percent(share) {
  if (share > 0 && share < 0.0005) return "&lt;0.1%";
  return `${(100 * share + 1e-9).toFixed((share > 0 && share < 0.0995) || (share >= 0.995 && share < 1) ? 1 : 0)}%`;
}

const ruler = document.createElement("canvas").getContext("2d");

function measure(text, size) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

// A label in at most two lines of this many pixels.
function wrap(text, width, size) {
  const fitting = (letters, end) => {
    while (letters.length > 1 && measure(letters.join("") + end, size) > width) letters = letters.slice(0, -1);
    return letters;
  };
  if (measure(text, size) <= width) return plain(text);
  const letters = [...text], room = fitting(letters, "-").length;
  const lastCut = (fits, from) => letters.findLastIndex((_, at) => at > room / 3 && at <= from && fits(at));
  const between = lastCut((at) => letters[at] === " " || letters[at - 1] === "-", room);
  const inside = Math.min(room, letters.length - 4);
  const syllable = lastCut((at) => /^[^aeiouäöüyh][aeiouäöü]/.test(letters[at] + letters[at + 1]), inside);
  const cut = [between, syllable, inside].find((at) => at > 0) ?? 1, rest = [...letters.slice(cut).join("").trim()];
  const second = measure(rest.join(""), size) > width ? [...fitting(rest, "…"), "…"] : rest;
  return `${plain(letters.slice(0, cut).join(""))}${between > 0 ? "" : "-"}<br>${plain(second.join(""))}`;
}

const heading = (text) => `<b>${wrap(text, 220, 12)}</b>`;

function describe(row) {
  const lines = [heading([row.name, row.group].filter(Boolean).join(" · "))];
  lines.push(`${percent(row.share)}: ${count(row.ads)} of ${count(row.total_ads)} ads`);
  if (row.low != null) lines.push(`95% interval: ${percent(row.low)} to ${percent(row.high)}`);
  if (row.employers != null) lines.push(`Employers: ${count(row.employers)}`);
  for (const [field, name] of [...NEEDS, ["others", "other groups"]]) {
    if (row[field]) lines.push(`${name}: ${percent(row[field])}`);
  }
  return lines.join("<br>");
}

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function legend(chart, entries) {
  const box = add(chart, "div", "legend");
  for (const [name, colour, shape] of entries) add(box, "span", shape, name).style.setProperty("--colour", colour);
}

function plot(parent, traces, { xaxis, yaxis, ...layout }) {
  const axis = { fixedrange: true, zeroline: false, gridcolor: GRID, tickfont: { size: 11, color: MUTED } };
  const element = add(parent, "div", "plot");
  return Plotly.newPlot(element, traces, {
    width: element.clientWidth,
    font: { family: FONT, size: LABEL_SIZE, color: INK },
    showlegend: false,
    dragmode: false,
    hoverlabel: { bgcolor: "#fff", bordercolor: MUTED, align: "left", font: { family: FONT, size: 12, color: INK } },
    xaxis: { ...axis, type: "linear", ...xaxis },
    yaxis: { ...axis, type: "linear", ticklabelstandoff: 4, ...yaxis },
    ...layout,
  }, { displayModeBar: false });
}

// Horizontal bars, with their names on the left and their values on the right.
function bars(chart, rows, traces, { labels, values, range, hover = describe, xaxis = { tickformat: ".1~%" } }) {
  const longest = Math.max(...labels.map((label) => measure(label, LABEL_SIZE)));
  const left = Math.min(Math.max(longest + 14, chart.clientWidth > 420 ? 150 : 0), chart.clientWidth * 0.46, 260);
  const right = 18 + Math.max(...values.map((value) => measure(value.replace(/<.*?>/g, "").replace("&lt;", "<"), LABEL_SIZE)));
  const y = rows.map((_, index) => index);
  const note = (index, text, anchor) => ({ y: index, text, xref: "paper", showarrow: false, align: "right", ...anchor });
  return plot(chart, traces.map((trace, index) => ({
    type: "bar", orientation: "h", y, hoverinfo: index ? "skip" : "text", hovertext: rows.map(hover), ...trace,
  })), {
    height: rows.length * ROW_HEIGHT + 30,
    margin: { l: left, r: right, t: 4, b: 26 },
    barmode: "relative",
    bargap: 0.36,
    hovermode: "y",
    xaxis: { range, nticks: chart.clientWidth < 420 ? 4 : 7, tickangle: 0, ...xaxis },
    yaxis: { range: [rows.length - 0.5, -0.5], visible: false },
    annotations: y.flatMap((index) => {
      const size = measure(labels[index], LABEL_SIZE) <= left - 12 ? LABEL_SIZE : SMALL_SIZE;
      return [
        note(index, wrap(labels[index], left - 12, size), { x: 0, xanchor: "right", xshift: -8, font: { size } }),
        note(index, values[index], { x: 1, xanchor: "right", xshift: right }),
      ];
    }),
  });
}

function whiskers(rows, value = "share", low = "low", high = "high") {
  const reach = (end) => rows.map((row) => Math.abs(row[end] - row[value]));
  return {
    type: "scatter", mode: "markers", marker: { size: 1, opacity: 0 },
    x: rows.map((row) => (row[low] === null ? null : row[value])),
    error_x: { array: reach(high), arrayminus: reach(low), color: INK, thickness: 1, width: 3 },
  };
}

const fill = (rows, field, color = MAIN) => ({ x: pluck(rows, field), marker: { color } });

function shareBars(chart, rows, traces, entries) {
  legend(chart, hasIntervals(rows) ? [...entries, INTERVAL] : entries);
  return bars(chart, rows, [...traces, whiskers(rows)], {
    labels: pluck(rows, "name"),
    values: rows.map((row) => `<b>${percent(row.share)}</b>`),
    range: [0, 1.03 * largest(rows, "share", "high")],
  });
}

// Periods such as 2025-03, 2025-Q1 and 2025 on a scale of years, so that a period without ads leaves a gap.
function timeAxis(rows, width) {
  const periods = [...new Set(pluck(rows, "group"))];
  const step = periods[0].includes("Q") ? 1 / 4 : periods[0].includes("-") ? 1 / 12 : 1;
  const place = (period) => parseInt(period) + step * (Number(period.split(/-Q?/)[1] ?? 1) - 1);
  const range = [place(periods[0]) - step / 2, place(periods.at(-1)) + step / 2];
  const room = (62 * (range[1] - range[0])) / width, ticks = [];
  for (const period of periods) if (!ticks.length || place(period) - place(ticks.at(-1)) >= room) ticks.push(period);
  return { place, step, xaxis: { range, tickvals: ticks.map(place), ticktext: ticks, tickangle: 0, showgrid: false } };
}

const FORMS = {
  shares(chart, rows) {
    const needs = NEEDS.filter(([field]) => rows.some((row) => row[field]));
    const traces = needs.length ? needs.map(([field, , colour]) => fill(rows, field, colour)) : [fill(rows, "share")];
    return shareBars(chart, rows, traces, needs.map(([, name, colour]) => [name, colour]));
  },

  traits(chart, rows) {
    const marker = { size: 9, symbol: "diamond", color: "#f0b04a", line: { color: INK, width: 1 } };
    const others = { type: "scatter", mode: "markers", x: pluck(rows, "others"), marker, cliponaxis: false };
    return shareBars(chart, rows, [fill(rows, "share"), others], [["this group", MAIN], ["all others", marker.color, "diamond"]]);
  },

  split(chart, rows) {
    const needs = NEEDS.slice(0, 2);
    legend(chart, needs.map(([, name, colour]) => [name, colour]));
    return bars(chart, rows, needs.map(([field, , colour]) => fill(rows, field, colour)), {
      labels: pluck(rows, "name"),
      values: rows.map((row) => `<b>${percent(row.required)}</b> + ${percent(row.optional)}`),
      range: [0, 1.03 * Math.max(...rows.map((row) => row.required + row.optional))],
    });
  },

  parts(chart, rows) {
    const [required, optional] = NEEDS, x = pluck(rows, "optional_part");
    legend(chart, [optional.slice(1), required.slice(1)]);
    return bars(chart, rows, [{ x, marker: { color: optional[2] } }, { x: x.map((part) => 1 - part), marker: { color: required[2] } }], {
      labels: pluck(rows, "name"),
      values: rows.map((row) => `<b>${percent(row.optional_part)}</b> of ${count(row.ads)}`),
      range: [0, 1],
    });
  },

  means(chart, rows) {
    legend(chart, hasIntervals(rows, "per_ad_low") ? [INTERVAL] : []);
    const interval = (row) => (row.per_ad_low === null ? "" : ` (${row.per_ad_low.toFixed(1)} to ${row.per_ad_high.toFixed(1)})`);
    return bars(chart, rows, [fill(rows, "per_ad"), whiskers(rows, "per_ad", "per_ad_low", "per_ad_high")], {
      labels: pluck(rows, "group"),
      values: rows.map((row) => `<b>${row.per_ad.toFixed(1)}</b>`),
      range: [0, 1.03 * largest(rows, "per_ad", "per_ad_high")],
      hover: (row) => `${heading(row.group)}<br>${row.per_ad.toFixed(1)}${interval(row)} in ${count(row.total_ads)} ads`,
      xaxis: {},
    });
  },

  histogram(chart, rows) {
    const every = Math.ceil((42 * rows.length) / (chart.clientWidth - 50));
    const edges = [...pluck(rows, "from"), rows.at(-1).below].map((edge, index) => [index - 0.5, edge]);
    const ticks = edges.filter(([, edge]) => edge !== null).filter((_, index) => index % every === 0);
    const color = rows.map((row) => (row.from === null || row.below === null ? "#c3d4e3" : MAIN));
    if (color.some((colour) => colour !== MAIN)) legend(chart, [["all amounts beyond the scale", "#c3d4e3"]]);
    return plot(chart, [{ type: "bar", y: pluck(rows, "share"), marker: { color }, hoverinfo: "text", hovertext: rows.map(describe) }], {
      height: 240,
      margin: { l: 38, r: 18, t: 10, b: 26 },
      bargap: 0.06,
      xaxis: { tickvals: pluck(ticks, 0), ticktext: pluck(ticks, 1).map(brief), tickangle: 0, ticks: "outside", tickcolor: GRID, showgrid: false },
      yaxis: { tickformat: ".0%", nticks: 6 },
    });
  },

  trend(chart, rows) {
    legend(chart, hasIntervals(rows) ? [["95% interval", BAND]] : []);
    const panels = add(chart, "div", "panels"), key = (row) => `${row.concept} ${row.name}`;
    const skills = [...new Set(rows.map(key))].map((skill) => [add(panels, "div"), rows.filter((row) => key(row) === skill)]);
    return Promise.all(skills.map(([panel, points]) => {
      add(panel, "h4", "", points[0].name);
      const { place, xaxis } = timeAxis(points, panel.clientWidth - 60);
      const known = points.filter((row) => row.low !== null), x = (some) => pluck(some, "group").map(place);
      const edge = (field) => ({ x: x(known), y: pluck(known, field), mode: "lines", line: { width: 0 }, hoverinfo: "skip" });
      const line = { x: x(points), y: pluck(points, "share"), mode: "lines+markers", line: { color: MAIN }, marker: { size: 5 } };
      return plot(panel, [
        edge("low"),
        { ...edge("high"), fill: "tonexty", fillcolor: BAND },
        { ...line, cliponaxis: false, hoverinfo: "text", hovertext: points.map(describe) },
      ], {
        height: 170,
        margin: { l: 40, r: 20, t: 8, b: 26 },
        hovermode: "x",
        xaxis,
        yaxis: { range: [0, 1.03 * largest(rows, "share", "high")], tickformat: ".1~%", nticks: 5 },
      });
    }));
  },

  volume(chart, rows) {
    const { place, step, xaxis } = timeAxis(rows, chart.clientWidth - 70);
    const hovertext = rows.map((row) => `<b>${row.group}</b><br>${count(row.total_ads)} ads`);
    const x = pluck(rows, "group").map(place);
    return plot(chart, [{ type: "bar", x, y: pluck(rows, "total_ads"), width: 0.7 * step, marker: { color: MAIN }, hoverinfo: "text", hovertext }], {
      height: 150,
      margin: { l: 48, r: 20, t: 8, b: 26 },
      xaxis,
      yaxis: { nticks: 4 },
    });
  },
};

async function unpackPlotly() {
  const binary = atob(document.getElementById("plotly").textContent), bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  add(document.body, "script", "", await new Response(stream).text());
}

// Labels are wrapped for a width, so a chart is drawn again when its width changes.
function draw(chart) {
  if (chart.dataset.width === String(chart.clientWidth)) return null;
  chart.dataset.width = chart.clientWidth;
  chart.querySelectorAll(".plot").forEach((element) => Plotly.purge(element));
  chart.replaceChildren();
  return FORMS[chart.dataset.form](chart, JSON.parse(chart.dataset.rows));
}

async function start() {
  await unpackPlotly();
  const charts = [...document.querySelectorAll(".chart")];
  for (const chart of charts) {
    await draw(chart);
    await new Promise((resume) => setTimeout(resume)); // so that the first charts show at once
  }
  document.body.dataset.drawn = "";
  let waiting;
  addEventListener("resize", () => {
    clearTimeout(waiting);
    waiting = setTimeout(() => charts.forEach(draw), 150);
  });
  matchMedia("print").addEventListener("change", () => charts.forEach(draw));
}

start();
