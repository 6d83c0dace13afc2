// Building blocks. Data reaches the page only as text nodes, never as markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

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

const spaced = (name) => name.replaceAll("_", " ");
const note = (...text) => html("p", { class: "muted" }, text);

/** What the reader has chosen is kept in the address, so that it survives a reload and can be linked to. */
const state = {
  all: () => new URLSearchParams(location.hash.slice(1)),
  get: (name) => state.all().get(name) ?? "",
  set(name, value) {
    const all = state.all();
    if (value === "") all.delete(name);
    else all.set(name, value);
    history.replaceState(null, "", `#${all}`);
  },
};

/** Fills a section and links to it. One with nothing to show stays hidden. */
function section(id, hasContent, draw) {
  if (!hasContent) return;
  const node = fill(document.getElementById(id), {}, [draw()]);
  node.hidden = false;
  if (!node.dataset.link) return;
  const link = html("a", { href: `#section=${id}` }, node.dataset.link);
  // Following the link would replace all the state in the address.
  link.onclick = (event) => {
    event.preventDefault();
    state.set("section", id);
    fill(node, { tabindex: -1 }, []).focus({ preventScroll: true });
    node.scrollIntoView();
  };
  document.getElementById("contents").append(link);
}

addEventListener("load", () => scrollY || document.getElementById(state.get("section"))?.scrollIntoView());
addEventListener("hashchange", () => location.reload());
