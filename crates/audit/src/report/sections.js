// Each section of the page, from the data. A section with nothing to show stays hidden.

const data = JSON.parse(document.getElementById("data").textContent);
const { stats } = data;
const SUITES = { train: "Training", ir_val: "IR val", ir_test: "IR test", cr_val: "CR val", cr_test: "CR test" };
const MOST_TYPES = 11;
const suiteKey = (suite) => key(suite, SUITES[suite]);
const spaced = (reason) => reason.replaceAll("_", " ");
const total = (field) => sum(stats.suites.map((suite) => suite[field]));

function section(id, hasContent, draw) {
  if (!hasContent) return;
  const node = fill(document.getElementById(id), {}, [draw()]);
  node.hidden = false;
  if (node.dataset.link) document.getElementById("contents").append(html("a", { href: `#${id}` }, node.dataset.link));
}

section("settings", true, () => data.settings.join(" · "));

section("failures", data.failures.length, () => browser({
  name: "failures",
  items: data.failures,
  text: ({ subject, cause }) => `${subject} ${cause}`,
  views: [["All failures", (all) => all]],
  perPage: 5,
  draw: (shown) => [table(["What", "Why"], shown.map(({ subject, cause }) => [subject, cause]))],
}));

section("totals", true, () => [
  ["repositories", data.repositories.length],
  ["kept commits", total("commits")],
  ["assertions found", total("assertions")],
  ["assertion rows", total("rows")],
  ["docstring pairs", sum(Object.values(stats.docstrings))],
].map(([label, n]) => html("div", { class: "card" }, html("strong", {}, count(n)), muted(label))));

section("suites", total("commits"), () => table(
  ["Suite", "Repositories", "Commits", "Before the cap", "Rows"],
  stats.suites.map((s) => [suiteKey(s.suite), s.repositories, s.commits, s.assertions, s.rows])));

section("leakage", stats.leakage.length, () => [
  legend([key("train", "Of the same repository"), key("across", "Of another repository")]),
  bars(stats.leakage.flatMap(({ suite, rows, within_repository, across_repositories }) =>
    [[SUITES[suite], "train", within_repository], ["", "across", across_repositories]].map(([label, series, n]) => (
      { label, series, value: n / rows, note: [muted(`${count(n)} of ${count(rows)} · `), percent(n, rows)] }))), 1),
]);

section("cap", sum(data.rows_before_cap), () => {
  const series = [
    { series: "before", label: "Before the cap", bins: data.rows_before_cap },
    { series: "train", label: "In the dataset", bins: data.rows_after_cap },
  ];
  return [legend(series.map((s) => key(s.series, s.label))), histogram(series, "rows", "commits")];
});

section("types", total("rows"), () => {
  const types = Object.entries(stats.assertion_types).sort((a, b) => b[1] - a[1]);
  if (types.length > MOST_TYPES + 1) {
    const rest = types.splice(MOST_TYPES);
    types.push([`${rest.length} others`, sum(rest.map(([, n]) => n)), "before"]);
  }
  return bars(types.map(([label, value, series]) => (
    { label, value, series, note: [muted(`${count(value)} · `), percent(value, total("rows"))] })));
});

for (const [id, lengths, bins, unit] of [
  ["prefixes", stats.prefix_bytes, data.prefix_bins, "bytes"],
  ["targets", stats.target_characters, data.target_bins, "characters"],
]) {
  section(id, lengths, () => [
    html("p", { class: "muted" },
      `Median ${count(lengths.median)} ${unit}; 90% up to ${count(lengths.p90)}; ` +
      `99% up to ${count(lengths.p99)}; longest ${count(lengths.max)}.`),
    histogram([{ series: "train", label: "All suites", bins }], unit, "rows"),
  ]);
}

function timeline({ timeline: spans, first_date, last_date }) {
  if (!spans.length) return muted("No kept commits");
  const commits = sum(spans.map((span) => span.commits));
  const peak = largest(spans.flatMap((span) => span.heights)) || 1;
  const titles = spans.map((span) => `${SUITES[span.suite]}: ${count(span.commits)} commits`);
  let x = 0;
  const groups = spans.map((span, place) => {
    const width = (400 * span.commits) / commits / span.heights.length;
    return svg("g", { class: span.suite }, svg("title", {}, titles[place]), span.heights.map((n) => {
      const height = 3 + 25 * Math.sqrt(n / peak);
      x += width;
      return svg("rect", { x: x - width, y: 28 - height, width: Math.max(width - 1, 0.8 * width), height });
    }));
  });
  const frame = { viewBox: "0 0 400 28", preserveAspectRatio: "none", role: "img", "aria-label": titles.join(", ") };
  return [
    svg("svg", { class: "timeline", ...frame }, groups),
    html("div", { class: "dates muted" }, [first_date, last_date].map((date) => html("span", {}, date ?? ""))),
  ];
}

const mostFirst = (field) => (all) => all.sort((a, b) => b[field] - a[field]);
const inSplit = (split) => (all) => mostFirst("rows")(all.filter((repository) => repository.split === split));

section("repositories", data.repositories.length, () => [
  legend(Object.keys(SUITES).map(suiteKey)),
  browser({
    name: "repositories",
    items: data.repositories,
    text: ({ id, notes }) => `${id} ${notes.join(" ")}`,
    views: [
      ["Most rows", mostFirst("rows")],
      ["Most commits", mostFirst("commits")],
      ["Most docstrings", mostFirst("docstrings")],
      ["By name", (all) => all],
      ...["train", "cr_val", "cr_test"].map((split) => [`${SUITES[split]} only`, inSplit(split)]),
    ],
    perPage: 12,
    draw: (shown) => [table(
      ["Repository", "Split", "Commits", "Assertions", "Rows", "Docstrings", "Timeline"],
      shown.map((r) => [
        [html("strong", {}, r.id), html("div", { class: "muted" }, r.notes.join(" · "))],
        r.split ? suiteKey(r.split) : "–", r.commits, r.assertions, r.rows, r.docstrings, timeline(r),
      ]))],
  }),
]);

section("funnel", data.funnels.length, () => html("div", { class: "columns" }, data.funnels.map((funnel) => {
  let remaining = funnel.found;
  const steps = funnel.dropped.map(([reason, n]) => {
    remaining -= n;
    const note = [muted(n ? `−${count(n)} · ` : ""), count(remaining)];
    return { label: `− ${spaced(reason)}`, value: remaining, series: "before", note };
  });
  return html("div", {}, html("h3", {}, funnel.source), bars([
    { label: "Found", value: funnel.found, series: "before", note: count(funnel.found) },
    ...steps,
    { label: "Kept", value: funnel.kept, note: [muted(`${percent(funnel.kept, funnel.found)} · `), count(funnel.kept)] },
  ]));
})));

const groupOf = (sample) => SUITES[sample.group] ?? "Docstrings";

const codeUnderTest = (context) => html("details", {},
  html("summary", {}, `Code under test (${context.length})`),
  html("pre", {}, context.map(({ name, text }) => (text ? `# ${name}\n${text}\n` : `# ${name}`)).join("\n")));

section("samples", data.samples.length, () => browser({
  name: "samples",
  items: data.samples,
  text: ({ origin, input, target }) => `${origin} ${input} ${target}`,
  views: [...new Set(data.samples.map(groupOf))].map((group) => (
    [group, (all) => all.filter((sample) => groupOf(sample) === group)])),
  perPage: 3,
  draw: (shown) => shown.map(({ origin, input, target, context }) => html("article", {},
    html("p", { class: "muted" }, origin),
    context.length ? codeUnderTest(context) : [],
    html("pre", {}, input.replace(/^\n+/, ""), html("mark", {}, target)))),
}));

section("files", stats.files.length, () => table(
  ["File", "Rows", "Bytes"], stats.files.map(({ path, rows, bytes }) => [path, rows, bytes])));

section("dropped", data.dropped.length, () => table(
  ["Reason", "Count"], data.dropped.map(([reason, n]) => [spaced(reason), n])));
