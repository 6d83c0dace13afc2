// The page of scores: for each suite the runs side by side, and then rows to read.

const { runs, baselines, notes, partial, seed } = data.scores;
const SUITE_ORDER = ["cr_test", "ood_test", "ir_test", "cr_val", "ir_val", "train"];
const SERIES = ["train", "ir_val", "ir_test", "cr_test", "ood_test", "cr_val"];
const points = (value) => (100 * value).toFixed(1);
const signed = (value) => (value > 0 ? "+" : "") + points(value);

section("settings", true, () => [
  "Scores are in percent, with 95% intervals",
  partial ? "missing rows are left out" : "missing rows count as wrong",
  `${baselines.map((it) => it.name).join(" and ")} are baselines that need no model`,
  `the rows below were drawn with seed ${seed}`,
].join(" · "));

section("notes", notes.length, () => notes.map((text) => html("p", {}, text)));

/** A column for one estimate, which an entrant may lack. */
function estimateColumn(title, estimate, format = points) {
  const cell = (it) => {
    if (!estimate(it)) return "–";
    const { mean, low, high } = estimate(it);
    return [html("strong", {}, format(mean)), html("div", { class: "muted" }, `${format(low)} to ${format(high)}`)];
  };
  return [title, (it) => estimate(it)?.mean ?? -1, cell];
}

const overRepositories = ({ exact_match: it }) => ({ mean: it.repo_mean, low: it.repo_low, high: it.repo_high });

/** The interval as a band, and the mean as a tick, on a scale from 0 to `top`. */
function intervalPlot({ series, exact_match: { mean, low, high } }, top) {
  const at = (value) => `${(100 * value) / top}%`;
  return svg("svg", { class: `interval bar ${series}`, "aria-hidden": true },
    svg("rect", { x: at(low), width: at(high - low), height: "100%", opacity: 0.4 }),
    svg("rect", { x: at(mean), width: 3, height: "100%" }));
}

function breakdown(suite, title, field, entrants, perPage) {
  const labels = [...new Set(entrants.flatMap((it) => Object.keys(it[field])))];
  const rows = (label) => largest(entrants.map((it) => it[field][label]?.rows ?? 0));
  const columns = [[title, (label) => label], ["Rows", rows], ...entrants.map(({ name, [field]: groups }) => (
    [name, (label) => groups[label]?.exact_match ?? -1, (label) => (groups[label] ? points(groups[label].exact_match) : "–")]))];
  const name = `${suite} ${title.toLowerCase()}`;
  const views = [["Largest first", (all) => all.sort((a, b) => rows(b) - rows(a))]];
  return [
    html("h3", {}, `Exact match by ${title.toLowerCase()}`),
    perPage ? browser({ name, items: labels, text: (label) => label, views, perPage, columns }) : table(name, columns, labels),
  ];
}

function drawSuite(suite) {
  const entrants = [...runs, ...baselines]
    .map((run, at) => ({ name: run.name, series: at < runs.length ? SERIES[at % SERIES.length] : "before", ...run.suites[suite] }))
    .filter((it) => it.rows !== undefined);
  const { unit, count: drawn } = entrants[0].resampled;
  const top = Math.ceil(10 * largest(entrants.map((it) => it.exact_match.high))) / 10 || 1;
  const missingOf = (name) => entrants.find((it) => it.name === name).missing;
  const differences = entrants.flatMap(({ name, difference, other_differences = [] }) => (
    [difference, ...other_differences].filter(Boolean).map((it) => ({ name, ...it }))));
  const verdict = ({ name, from, exact_match: { low, high } }) => (
    missingOf(name) || missingOf(from) ? "none, as rows are missing" : low > 0 ? "better" : high < 0 ? "worse" : "no clear difference");
  return [
    html("h2", {}, suite),
    note(`${data.meanings[suite]}. Intervals are over ${count(drawn)} ${unit}`,
      unit === "commits" ? ", and hold for this repository alone." : "."),
    table(suite, [
      ["Run", (it) => it.name],
      estimateColumn("Exact match", (it) => it.exact_match),
      [`Drawn from 0 to ${points(top)}`, (it) => it.exact_match.mean, (it) => intervalPlot(it, top)],
      estimateColumn("Hard rows", (it) => it.hard?.exact_match),
      estimateColumn("Mean of repositories", overRepositories),
      estimateColumn("Paper's match", (it) => it.paper_exact_match),
      estimateColumn("Edit similarity", (it) => it.edit_similarity),
      estimateColumn("BLEU", (it) => it.bleu),
      ["Rows", (it) => it.rows],
      ["Missing", (it) => it.missing],
    ], entrants),
    differences.length ? [
      html("h3", {}, "Paired differences"),
      table(`${suite} difference`, [
        ["Run", (it) => it.name],
        ["Against", (it) => it.from],
        estimateColumn("Exact match", (it) => it.exact_match, signed),
        estimateColumn("Hard rows", (it) => it.hard?.exact_match, signed),
        estimateColumn("Mean of repositories", overRepositories, signed),
        ["Verdict", verdict],
      ], differences),
    ] : [],
    breakdown(suite, "Role", "by_role", entrants),
    breakdown(suite, "Year", "by_year", entrants),
    breakdown(suite, "Repository", "by_repo", entrants, 10),
  ];
}

const scored = SUITE_ORDER.filter((suite) => runs.some((run) => run.suites[suite]));
for (const suite of scored) {
  document.getElementById("suites").append(html("section", { id: suite, class: "card", "data-link": suite }));
  section(suite, true, () => drawSuite(suite));
}

section("terms", true, () => [
  ["Exact match", "The prediction says the same as the target, read as syntax. Layout, comments and quote style do not count."],
  ["Hard rows", "Exact match on the rows that ask for an expected value or an exception which a model can neither guess, copy from its prompt nor recall from training."],
  ["Mean of repositories", "Exact match with each repository counting once, however many rows it has."],
  ["Paper's match", "The Code2LoRA paper's exact match. It cuts a prediction to the shape of the target, so it accepts 3 + 1 for 3. Use it only to compare with that paper, as with its edit similarity and BLEU."],
  ["Role", "What the target is to its assertion: the expected value, an exception, the container after in, a whole condition, or the actual value where the operands are swapped."],
].map(([term, meaning]) => html("p", {}, html("strong", {}, `${term}. `), meaning)));

section("rows", data.rows.length, () => [
  html("h2", {}, runs.length > 1 ? "Rows where the runs disagree" : "Rows that the run gets wrong"),
  note(`A random ${count(data.rows.length)} of ${count(data.disagreements)}. The marked text is the target, and each prediction is shown as the model wrote it. One that ends in … is cut after 300 bytes here, and was scored whole.`),
  browser({
    name: "rows",
    items: data.rows,
    text: ({ id, suite, repo_id, input, target }) => `${id} ${suite} ${repo_id} ${input} ${target}`,
    views: [["All", (all) => all], ...runs.slice(0, runs.length > 1 ? undefined : 0).map(({ name }, at) => (
      [`${name} is right`, (all) => all.filter((row) => row.answers[at][0])]))],
    groupOf: ["repositories", (row) => row.repo_id],
    perPage: 4,
    draw: ({ id, suite, repo_id, input, target, answers }) => html("article", {},
      note(`${suite} · ${repo_id} · id ${id}`),
      html("pre", {}, input, html("mark", {}, target)),
      html("div", { class: "answers" }, answers.map(([isRight, text], at) => [
        html("span", { class: isRight ? "right" : "wrong" }, `${isRight ? "✓" : "✗"} ${runs[at].name}`),
        text === null ? muted("no prediction") : html("pre", {}, text),
      ]))),
  }),
]);
