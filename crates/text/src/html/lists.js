// Tables that sort, and lists that can be searched and paged.

/**
 * A table whose headings sort it. Each column is [title, value, cell]: `value` gives an item's number
 * or text, and `cell`, if there is one, draws it. `onSort` is called when the order has changed.
 */
function sortableTable(name, columns, onSort) {
  const body = html("tbody", {});
  const choice = () => state.get(`${name}.sort`);
  const chosen = () => columns.find(([title]) => title === choice().replace(/^-/, ""));
  const headings = columns.map(([title]) => {
    const button = html("button", { type: "button" }, title);
    button.onclick = () => {
      // Numbers start with the largest, and text with the first.
      const isDescending = chosen()?.[0] === title ? !choice().startsWith("-") : button.closest(".number");
      state.set(`${name}.sort`, isDescending ? `-${title}` : title);
      onSort();
    };
    return html("th", { scope: "col" }, button);
  });
  const table = html("table", {}, html("thead", {}, html("tr", {}, headings)), body);
  return {
    node: html("div", { class: "scrolls" }, table),
    sorted(items) {
      if (!chosen()) return items;
      const [value, sign] = [chosen()[1], choice().startsWith("-") ? -1 : 1];
      const compare = (a, b) => (typeof a === "number" ? a - b : a.localeCompare(b, "en"));
      return [...items].sort((a, b) => sign * compare(value(a), value(b)));
    },
    show(items) {
      const isNumber = columns.map(([, value]) => items.length > 0 && typeof value(items[0]) === "number");
      const order = choice().startsWith("-") ? "descending" : "ascending";
      headings.forEach((heading, at) => {
        heading.classList.toggle("number", isNumber[at]);
        heading.setAttribute("aria-sort", columns[at] === chosen() ? order : "none");
      });
      const cell = (item) => ([, value, draw], at) => html("td", isNumber[at] ? { class: "number" } : {},
        draw ? draw(item) : isNumber[at] ? count(value(item)) : value(item));
      body.replaceChildren(...items.map((item) => html("tr", {}, columns.map(cell(item)))));
    },
  };
}

/** A sortable table of all the items. */
function table(name, columns, items) {
  const redraw = () => sortable.show(sortable.sorted(items));
  const sortable = sortableTable(name, columns, redraw);
  redraw();
  return sortable.node;
}

/**
 * A list with a search box, a menu of [label, items => items] views, and pages. It is a table if it
 * has `columns`, and otherwise `draw` makes each item. `groupOf`, a [label, item => group], adds a menu
 * of the groups that the view has.
 */
function browser({ name, items, text, views, groupOf: [groupLabel, groupOf] = ["", () => null], perPage, columns, draw }) {
  const search = html("input", { type: "search", placeholder: `Search ${name}`, "aria-label": `Search ${name}` });
  const menu = html("select", { "aria-label": `View of ${name}` }, views.map(([label]) => html("option", {}, label)));
  const groups = html("select", { "aria-label": `${groupLabel} of ${name}` });
  groups.append(new Option("", state.get(`${name}.group`)));
  const [previous, next] = ["Previous", "Next"].map((label) => html("button", { type: "button" }, label));
  const [position, plain] = [html("output", { class: "muted" }), html("div", {})];
  const list = columns
    ? sortableTable(name, columns, () => turnTo(1))
    : { node: plain, sorted: (all) => all, show: (shown) => plain.replaceChildren(...shown.map(draw)) };
  search.value = state.get(`${name}.search`);
  menu.selectedIndex = Math.max(0, views.findIndex(([label]) => label === state.get(`${name}.view`)));
  menu.hidden = views.length < 2;
  let page = parseInt(state.get(`${name}.page`), 10) || 1;

  function redraw() {
    const wanted = search.value.trim().toLowerCase();
    const viewed = views[menu.selectedIndex][1]([...items]);
    const [group, names] = [groups.value, [...new Set(viewed.map(groupOf))].filter(Boolean).sort()];
    groups.replaceChildren(new Option(`All ${groupLabel}`, ""), ...names.map((it) => new Option(it, it, false, it === group)));
    groups.hidden = names.length < 2 && !groups.value;
    const isWanted = (item) => (!groups.value || groupOf(item) === groups.value) && text(item).toLowerCase().includes(wanted);
    const found = list.sorted(viewed.filter(isWanted));
    const pages = Math.ceil(found.length / perPage);
    page = Math.max(1, Math.min(page, pages));
    const start = (page - 1) * perPage;
    const shown = found.slice(start, start + perPage);
    position.textContent = found.length
      ? `${count(start + 1)}–${count(start + shown.length)} of ${count(found.length)}`
      : "Nothing matches";
    // A disabled button would lose the keyboard's focus.
    previous.setAttribute("aria-disabled", page === 1);
    next.setAttribute("aria-disabled", page >= pages);
    list.show(shown);
  }

  function turnTo(wanted) {
    // A shorter page must not shorten the document, or the browser would scroll and move the buttons.
    list.node.style.minHeight = `${Math.min(list.node.offsetHeight, innerHeight)}px`;
    page = wanted;
    redraw();
    for (const [field, value] of Object.entries({ search: search.value, view: menu.value, group: groups.value, page })) {
      state.set(`${name}.${field}`, value);
    }
  }

  search.oninput = menu.onchange = groups.onchange = () => turnTo(1);
  previous.onclick = () => turnTo(page - 1);
  next.onclick = () => turnTo(page + 1);
  redraw();
  return [html("div", { class: "controls" }, search, menu, groups, html("div", { class: "pager" }, position, previous, next)), list.node];
}
