// Building blocks. Data reaches the page only as text nodes, never as markup.
"use strict";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child !== null));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const sum = (values) => values.reduce((a, b) => a + b, 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const count = (n) => n.toLocaleString("en-US");
const compact = (n) => n.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 });
const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");
const muted = (text) => html("span", { class: "muted" }, text);
const key = (series, label) => html("span", { class: `key ${series}` }, label);
const legend = (keys) => html("div", { class: "legend" }, keys);

/** Cells that are numbers are formatted and set to the right, with their headings. */
function table(headings, rows) {
  const style = (column) => (typeof rows[0]?.[column] === "number" ? { class: "number" } : {});
  const cell = (value, column) => html("td", style(column), typeof value === "number" ? count(value) : value);
  return html("table", {},
    html("thead", {}, html("tr", {}, headings.map((text, column) => html("th", style(column), text)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, row.map(cell)))));
}

/** Horizontal bars from rows of {label, value, series, note}. */
function bars(rows, full = largest(rows.map((row) => row.value))) {
  return html("div", { class: "bars" }, rows.map(({ label, value, series = "train", note }) => [
    html("span", {}, label),
    svg("svg", { class: `bar ${series}`, "aria-hidden": true },
      svg("rect", { height: "100%", width: `${value ? Math.max(0.5, (100 * value) / full) : 0}%` })),
    html("span", { class: "number" }, note),
  ]));
}

/** Bin 0 holds zero, and bin n holds the values above 2^(n-2) up to 2^(n-1). */
function binRange(bin) {
  return bin < 3 ? `${bin}` : `${count(2 ** (bin - 2) + 1)}–${count(2 ** (bin - 1))}`;
}

function binLabel(bin) {
  if (bin < 11) return binRange(bin);
  const short = (power) => `${2 ** (power % 10)}${["", "K", "M", "G"][Math.floor(power / 10)]}`;
  return `${short(bin - 2)}–${short(bin - 1)}`;
}

/** Columns over doubling bins, from series of {series, label, bins}. */
function histogram(allSeries, xLabel, yLabel) {
  const [width, height, left, top, floor] = [540, 232, 42, 22, 196];
  const used = allSeries.flatMap(({ bins }) => bins.flatMap((n, bin) => (n ? [bin] : [])));
  const [first, last] = [Math.min(...used), Math.max(...used)];
  const peak = largest(allSeries.flatMap(({ bins }) => bins));
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(peak / 5)));
  const step = [1, 2, 5, 10].map((n) => n * magnitude).find((n) => 5 * n >= peak);
  const ceiling = Math.ceil(peak / step) * step;
  const y = (n) => floor - ((floor - top) * n) / ceiling;
  const slot = (width - left) / (last - first + 1);
  const thickness = Math.min(48, (0.8 * slot) / allSeries.length);

  const marks = [];
  for (let n = 0; n <= ceiling; n += step) {
    marks.push(svg("line", { x1: left, x2: width, y1: y(n), y2: y(n) }));
    marks.push(svg("text", { x: left - 6, y: y(n) + 4, "text-anchor": "end" }, compact(n)));
  }
  for (let bin = first; bin <= last; bin++) {
    const middle = left + slot * (bin - first + 0.5);
    if ((bin - first) % Math.ceil(49 / slot) === 0) {
      marks.push(svg("text", { x: middle, y: floor + 15, "text-anchor": "middle" }, binLabel(bin)));
    }
    allSeries.forEach(({ series, label, bins }, place) => {
      if (!bins[bin]) return;
      const tall = Math.max(1.5, floor - y(bins[bin]));
      const x = middle + thickness * (place - allSeries.length / 2);
      marks.push(svg("rect", { class: series, x, y: floor - tall, width: thickness, height: tall },
        svg("title", {}, `${label}: ${count(bins[bin])} ${yLabel} with ${binRange(bin)} ${xLabel}`)));
    });
  }
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${yLabel} by ${xLabel}` },
    marks,
    svg("text", { x: 0, y: 10 }, yLabel),
    svg("text", { x: (width + left) / 2, y: height - 3, "text-anchor": "middle" }, xLabel));
}

/**
 * A list with a search box, a menu of [label, items => items] views, and pages. Its state is in
 * the address, under `name`, so a view can be linked to.
 */
function browser({ name, items, text, views, perPage, draw }) {
  const address = () => new URLSearchParams(location.hash.slice(1));
  const saved = (field) => address().get(`${name}.${field}`) ?? "";
  const search = html("input", { type: "search", placeholder: `Search ${name}`, "aria-label": `Search ${name}` });
  const menu = html("select", { "aria-label": `View of ${name}` }, views.map(([label]) => html("option", {}, label)));
  const [previous, next] = ["Previous", "Next"].map((label) => html("button", { type: "button" }, label));
  const [position, list] = [html("output", { class: "muted" }), html("div", {})];
  search.value = saved("search");
  menu.selectedIndex = Math.max(0, views.findIndex(([label]) => label === saved("view")));
  let page = parseInt(saved("page"), 10) || 1;

  function redraw() {
    const wanted = search.value.trim().toLowerCase();
    const found = views[menu.selectedIndex][1](items.filter((item) => text(item).toLowerCase().includes(wanted)));
    const pages = Math.ceil(found.length / perPage);
    page = Math.max(1, Math.min(page, pages));
    const start = (page - 1) * perPage;
    const shown = found.slice(start, start + perPage);
    position.textContent = found.length
      ? `${count(start + 1)}–${count(start + shown.length)} of ${count(found.length)}`
      : "Nothing matches";
    previous.disabled = page === 1;
    next.disabled = page >= pages;
    list.replaceChildren(...(shown.length ? draw(shown) : []));
  }

  function turnTo(wanted) {
    page = wanted;
    redraw();
    const state = address();
    for (const [field, value] of Object.entries({ search: search.value, view: menu.value, page })) {
      state.set(`${name}.${field}`, value);
    }
    history.replaceState(null, "", `#${state}`);
  }

  search.oninput = menu.onchange = () => turnTo(1);
  previous.onclick = () => turnTo(page - 1);
  next.onclick = () => turnTo(page + 1);
  redraw();
  return [html("div", { class: "controls" }, search, menu, position, previous, next), list];
}
