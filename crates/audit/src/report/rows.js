// The middle of the page: each repository, and rows to read.

function timeline({ timeline: spans, first_date, last_date, suite }) {
  if (!spans.length) return muted("No kept commits");
  const commits = sum(spans.map((span) => span.commits));
  const peak = largest(spans.flatMap((span) => span.heights)) || 1;
  const titles = spans.map((span) => `${span.suite}: ${count(span.commits)} commits`);
  let x = 0;
  const groups = spans.map((span, place) => {
    const width = (400 * span.commits) / commits / span.heights.length;
    return svg("g", { class: span.suite, opacity: suite && suite !== span.suite ? 0.15 : 1 }, svg("title", {}, titles[place]), span.heights.map((n) => {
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

section("repositories", data.repositories.length, () => {
  const mostFirst = (all) => all.sort((a, b) => b.rows - a.rows || b.docstrings - a.docstrings);
  const hasHistories = total("commits") > 0;
  const when = (isShown, ...columns) => (isShown ? columns : []);
  return [
    hasHistories ? note("Choose a suite to see each repository's rows, share and commits in it. A timeline runs over the kept commits, oldest first, and its height is their rows on a square-root scale.") : [],
    legend(suites.map(({ suite }) => suiteKey(suite))),
    browser({
      name: "repositories",
      items: data.repositories.map((it) => ({ ...it, share: it.rows / (total("rows") || 1) })),
      text: ({ id, license, notes }) => `${id} ${license} ${notes.join(" ")}`,
      views: [["All suites", mostFirst], ...suites.map((suite) => [suite.suite, (all) => inSuite(all, suite)])],
      perPage: 12,
      columns: [
        ["Repository", (it) => it.id, (it) => [html("strong", {}, it.id), it.notes.map((text) => html("div", { class: "muted" }, text))]],
        ...when(hasHistories, ["Rows", (it) => it.rows], ["Share", (it) => it.share, (it) => percent(it.share, 1)]),
        ...when(data.funnels.length, ["Docstrings", (it) => it.docstrings]),
        ...when(hasHistories, ["Split", (it) => it.split ?? "", (it) => (it.split ? suiteKey(it.split) : "none")]),
        ["Licence", (it) => it.license],
        ...when(hasHistories, ["Commits", (it) => it.commits], ["Timeline", (it) => it.first_date ?? "", timeline]),
      ],
    }),
  ];
});

const codeUnderTest = (context) => html("details", {},
  html("summary", {}, `Code under test (${context.length})`),
  html("pre", {}, context.map(({ name, text }) => (text ? `# ${name}\n${text}\n` : `# ${name}`)).join("\n")));

const cutMark = (lines) => html("span", { class: "cut" }, `… ${count(lines)} earlier line${lines > 1 ? "s are" : " is"} not shown\n`);

section("samples", data.samples.length, () => browser({
  name: "samples",
  items: data.samples,
  text: ({ origin, input, target }) => `${origin} ${input} ${target}`,
  views: [
    ["All samples", (all) => all],
    ...[...new Set(data.samples.map((it) => it.group))].map((group) => [group, (all) => all.filter((it) => it.group === group)]),
  ],
  groupOf: ["repositories", (it) => it.repository],
  perPage: 3,
  draw: ({ group, origin, input, target, context, lines_above }) => html("article", {},
    note(`${group} · ${origin}`),
    context.length ? codeUnderTest(context) : [],
    html("pre", {}, lines_above ? cutMark(lines_above) : [], input, html("mark", {}, target))),
}));
