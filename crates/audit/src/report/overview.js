// The top of the page: the findings, and what each suite is made of.

const { stats } = data;
const suites = stats.suites.filter((suite) => suite.rows);
const suiteKey = (suite) => key(suite, suite);
const total = (field) => sum(stats.suites.map((suite) => suite[field]));
const share = (n, whole) => [muted(`${count(n)} · `), percent(n, whole)];
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));
const LARGEST_SHOWN = 3;

section("settings", true, () => data.settings.join(" · "));

section("findings", data.findings.length, () => html("ul", {}, data.findings.map((finding) => (
  html("li", finding.is_warning ? { class: "warning" } : {},
    html("strong", {}, `${finding.is_warning ? "⚠ " : ""}${finding.topic}. `), finding.text,
    html("div", { class: "muted" }, withCode(finding.remedy)))))));

section("totals", true, () => [
  ["repositories", data.repositories.length],
  ["kept commits", total("commits")],
  [stats.from_snapshots ? "snapshot rows" : "assertion rows", total("rows")],
  ["hard rows", total("hard_rows")],
  ["docstring pairs", sum(Object.values(stats.docstrings))],
].filter(([, n]) => n).map(([label, n]) => html("div", { class: "card" }, html("strong", {}, count(n)), muted(label))));

section("failures", data.failures.length, () => browser({
  name: "failures",
  items: data.failures,
  text: ({ subject, cause }) => `${subject} ${cause}`,
  views: [["All failures", (all) => all]],
  perPage: 5,
  columns: [["What", (it) => it.subject], ["Why", (it) => it.cause]],
}));

section("suites", total("commits"), () => [
  stats.from_snapshots ? note("These are the rows of the snapshots, since nothing else was built.") : [],
  table("suites", [
    ["Suite", (it) => it.suite, (it) => [suiteKey(it.suite), html("div", { class: "muted" }, data.meanings[it.suite])]],
    ["Rows", (it) => it.rows],
    ["Repositories", (it) => it.repositories],
    ["Commits", (it) => it.commits],
    ...(stats.from_snapshots ? [] : [["Before the cap", (it) => it.assertions]]),
  ], stats.suites),
]);

/** The repositories with rows in a suite, largest first, each with its rows, share and commits there. */
function inSuite(repositories, { suite, rows }) {
  const members = repositories.filter((it) => it.suite_rows[suite]);
  return members
    .map((it) => ({ ...it, rows: it.suite_rows[suite], share: it.suite_rows[suite] / rows }))
    .map((it) => ({ ...it, suite, commits: sum(it.timeline.filter((span) => span.suite === suite).map((span) => span.commits)) }))
    .sort((a, b) => b.rows - a.rows);
}

section("dominance", suites.length, () => html("div", { class: "columns" }, suites.map((suite) => {
  const members = inSuite(data.repositories, suite).map((it) => [it.id, it.rows, suite.suite]);
  const rest = members.length > LARGEST_SHOWN + 1 ? members.splice(LARGEST_SHOWN) : [];
  if (rest.length) members.push([`${count(rest.length)} others`, sum(rest.map(([, n]) => n)), "before"]);
  return html("div", {}, html("h3", {}, suiteKey(suite.suite)), bars(members.map(([label, value, series]) => (
    { label, value, series, note: share(value, suite.rows) })), suite.rows));
})));

section("labels", suites.length, () => {
  const column = (title, rows) => [title, (it) => rows(it) / it.rows, (it) => percent(rows(it), it.rows)];
  const labelled = (field) => (it) => data.labels[it.suite][field];
  return table("labels", [
    ["Suite", (it) => it.suite, (it) => suiteKey(it.suite)],
    column("Hard", (it) => it.hard_rows),
    column("Trivial", labelled("trivial")),
    column("Copyable", labelled("copyable")),
    ...(stats.context ? [column("With context", labelled("with_context"))] : []),
  ], suites);
});

section("leakage", stats.leakage.length, () => [
  data.findings.filter((it) => it.topic === "Leakage").map((it) => html("p", {},
    html("strong", {}, it.is_warning ? "Leakage is high enough to raise scores. " : "Leakage is low. "), it.text)),
  bars(stats.leakage.flatMap(({ suite, rows, within_repository, across_repositories }) =>
    [["same repository", "train", within_repository], ["another repository", "across", across_repositories]].map(([from, series, n]) => (
      { label: `${suite}, ${from}`, series, value: n / rows, note: [muted(`${count(n)} of ${count(rows)} · `), percent(n, rows)] }))), 1),
]);

section("years", Object.keys(data.years).length, () => {
  const years = Object.entries(data.years).map(([year, rows]) => [year, rows, sum(Object.values(rows))]);
  const peak = largest(years.map(([, , all]) => all));
  const stack = (rows) => {
    let end = 0;
    return suites.filter(({ suite }) => rows[suite]).map(({ suite }) => {
      const width = (100 * rows[suite]) / peak;
      end += width;
      return svg("rect", { class: suite, x: `${end - width}%`, width: `${width}%`, height: "100%" },
        svg("title", {}, `${suite}: ${count(rows[suite])} rows`));
    });
  };
  return [
    legend(suites.map(({ suite }) => suiteKey(suite))),
    html("div", { class: "bars" }, years.map(([year, rows, all]) => [
      html("span", {}, year), svg("svg", { class: "bar" }, stack(rows)), html("span", { class: "number" }, count(all)),
    ])),
  ];
});
