// The page of scores: for each suite the runs side by side, and then rows to read.

const { runs, baselines, notes, partial, seed } = data.scores;
const SUITE_ORDER = ["cr_test", "ood_test", "ir_test", "cr_val", "ir_val", "train"];
const SERIES = ["train", "ir_val", "ir_test", "cr_test", "ood_test", "cr_val"];
const points = (value) => (100 * value).toFixed(1);
const signed = (value) => (value > 0 ? "+" : "") + points(value);

// Docstrings are compared by BLEU, since next to none match exactly.
const ofDocstrings = runs.some((run) => Object.values(run.suites).some((it) => it.rouge_l));
const [MAIN, MAIN_TITLE] = ofDocstrings ? ["bleu", "BLEU"] : ["exact_match", "Exact match"];
const OTHER_METRICS = ofDocstrings
  ? { rouge_l: "ROUGE-L", google_style: "Google style", arguments_match: "Arguments match" }
  : { paper_exact_match: "Paper's match", edit_similarity: "Edit similarity", bleu: "BLEU" };
const byNumber = (labels) => [...new Set(labels)].sort((a, b) => parseInt(a) - parseInt(b));

section("settings", true, () => [
  "Scores are in percent, with 95% intervals",
  partial ? "missing rows are left out" : "missing rows count as wrong",
  `${baselines.map((it) => it.name).join(" and ")} ${ofDocstrings ? "is a baseline that needs" : "are baselines that need"} no model`,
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

const hardColumn = (format) => (ofDocstrings ? [] : [estimateColumn("Hard rows", (it) => it.hard?.exact_match, format)]);
const overRepositories = ({ [MAIN]: it }) => ({ mean: it.repo_mean, low: it.repo_low, high: it.repo_high });

/** The interval as a band, and the mean as a tick, on a scale from 0 to `top`. */
function intervalPlot({ series, [MAIN]: { mean, low, high } }, top) {
  const at = (value) => `${(100 * value) / top}%`;
  return svg("svg", { class: `interval bar ${series}`, "aria-hidden": true },
    svg("rect", { x: at(low), width: at(high - low), height: "100%", opacity: 0.4 }),
    svg("rect", { x: at(mean), width: 3, height: "100%" }));
}

/** Exact match against the commits since the training cut, with a line for each entrant. */
function curve(entrants) {
  const labels = byNumber(entrants.flatMap((it) => Object.keys(it.by_commits_since_cut)));
  if (labels.length < 2) return [];
  const width = Math.min(720, document.documentElement.clientWidth - 42);
  const [height, left, top, floor] = [232, 36, 12, 196];
  const ceiling = Math.ceil(5 * largest(entrants.flatMap((it) => Object.values(it.by_commits_since_cut).map((group) => group[MAIN])))) / 5 || 1;
  const slot = (width - left) / labels.length;
  const x = (label) => left + slot * (labels.indexOf(label) + 0.5);
  const y = (share) => floor - ((floor - top) * share) / ceiling;
  const line = ({ name, series, by_commits_since_cut: groups }) => {
    const own = labels.filter((label) => groups[label]);
    return svg("g", { class: series },
      svg("polyline", { points: own.map((label) => `${x(label)},${y(groups[label][MAIN])}`).join(" ") }),
      own.map((label) => svg("rect", { x: x(label) - 3, y: y(groups[label][MAIN]) - 3, width: 6, height: 6 },
        svg("title", {}, `${name}: ${points(groups[label][MAIN])} on ${count(groups[label].rows)} rows`))));
  };
  return [
    legend(entrants.map((it) => key(it.series, it.name))),
    svg("svg", { class: "curve", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Exact match by commits since the training cut" },
      [0, 1, 2, 3, 4].map((step) => (step * ceiling) / 4).map((share) => [
        svg("line", { x1: left, x2: width, y1: y(share), y2: y(share) }),
        svg("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, (100 * share).toFixed(0))]),
      labels.filter((_, at) => at % Math.ceil(56 / slot) === 0)
        .map((label) => svg("text", { x: x(label), y: floor + 15, "text-anchor": "middle" }, label)),
      entrants.map(line),
      svg("text", { x: (width + left) / 2, y: height - 3, "text-anchor": "middle" }, "commits since the training cut")),
  ];
}

/** A table with a line for each entrant that has anything in this field, and a column for each key. */
function byKey(suite, title, field, entrants, keys, column) {
  const having = entrants.filter((it) => Object.keys(it[field] ?? {}).length);
  return having.length ? [html("h3", {}, title), table(`${suite} ${field}`, [["Run", (it) => it.name], ...keys.map(column)], having)] : [];
}

function breakdown(suite, title, field, entrants, perPage) {
  const labels = byNumber(entrants.flatMap((it) => Object.keys(it[field])));
  if (!labels.some((label) => label !== "unknown")) return [];
  const isByCommits = field === "by_commits_since_cut";
  const rows = (label) => largest(entrants.map((it) => it[field][label]?.rows ?? 0));
  const columns = [[title, (label) => (isByCommits ? parseInt(label) : label), (label) => label], ["Rows", rows], ...entrants.map(({ name, [field]: groups }) => (
    [name, (label) => groups[label]?.[MAIN] ?? -1, (label) => (groups[label] ? points(groups[label][MAIN]) : "–")]))];
  const name = `${suite} ${title.toLowerCase()}`;
  const views = [["Largest first", (all) => all.sort((a, b) => rows(b) - rows(a))]];
  return [
    html("h3", {}, `${MAIN_TITLE} by ${title.toLowerCase()}`),
    isByCommits ? curve(entrants) : [],
    perPage ? browser({ name, items: labels, text: (label) => label, views, perPage, columns }) : table(name, columns, labels),
  ];
}

function drawSuite(suite) {
  const entrants = [...runs, ...baselines]
    .map((run, at) => ({ name: run.name, series: at < runs.length ? SERIES[at % SERIES.length] : "before", ...run.suites[suite] }))
    .filter((it) => it.rows !== undefined);
  const { unit, count: drawn } = entrants[0].resampled;
  const top = Math.ceil(10 * largest(entrants.map((it) => it[MAIN].high))) / 10 || 1;
  const missingOf = (name) => entrants.find((it) => it.name === name).missing;
  const differences = entrants.flatMap(({ name, difference, other_differences = [] }) => (
    [difference, ...other_differences].filter(Boolean).map((it) => ({ name, ...it }))));
  const verdict = ({ name, from, [MAIN]: { low, high } }) => (
    missingOf(name) || missingOf(from) ? "none, as rows are missing" : low > 0 ? "better" : high < 0 ? "worse" : "no clear difference");
  return [
    html("h2", {}, suite),
    note(`${data.meanings[suite]}. Intervals are over ${count(drawn)} ${unit}`,
      unit === "commits" ? ", and hold for this repository alone." : "."),
    table(suite, [
      ["Run", (it) => it.name],
      estimateColumn(MAIN_TITLE, (it) => it[MAIN]),
      [`Drawn from 0 to ${points(top)}`, (it) => it[MAIN].mean, (it) => intervalPlot(it, top)],
      ...hardColumn(points),
      estimateColumn("Mean of repositories", overRepositories),
      ...Object.entries(OTHER_METRICS).map(([metric, title]) => estimateColumn(title, (it) => it[metric])),
      ["Rows", (it) => it.rows],
      ["Missing", (it) => it.missing],
    ], entrants),
    differences.length ? [
      html("h3", {}, "Paired differences"),
      table(`${suite} difference`, [
        ["Run", (it) => it.name],
        ["Against", (it) => it.from],
        estimateColumn(MAIN_TITLE, (it) => it[MAIN], signed),
        ...hardColumn(signed),
        estimateColumn("Mean of repositories", overRepositories, signed),
        ...(differences.some((it) => it.passes) ? [estimateColumn("Passes", (it) => it.passes, signed)] : []),
        ["Verdict", verdict],
      ], differences),
    ] : [],
    byKey(suite, "Running the tests", "runnable", entrants, [
      estimateColumn("Passes", (it) => it.passes),
      estimateColumn("Exact match on the same rows", (it) => it.runnable.exact_match),
      estimateColumn("Passes on hard rows", (it) => it.runnable.hard_passes),
      ...byNumber(entrants.flatMap((it) => Object.keys(it.runnable?.pass_at ?? {}))).map((k) => estimateColumn(`pass@${k}`, (it) => it.runnable.pass_at?.[k])),
      ["Runnable rows", (it) => it.runnable.rows],
    ], (column) => column),
    entrants[0].not_run ? [
      html("h3", {}, "Rows that were not run"),
      browser({
        name: `${suite} not run`,
        items: Object.entries(entrants[0].not_run).flatMap(([reason, all]) => Object.entries(all).map((it) => [reason, ...it])),
        text: (it) => it.join(" "),
        views: [["Largest first", (all) => all.sort((a, b) => b[2] - a[2])]],
        perPage: 10,
        columns: ["Reason", "Repository", "Rows"].map((title, at) => [title, (it) => it[at]]),
      }),
    ] : [],
    byKey(suite, "Several samples", "pass_at", entrants, byNumber(entrants.flatMap((it) => Object.keys(it.pass_at ?? {}))),
      (k) => estimateColumn(`pass@${k}`, (it) => it.pass_at[k])),
    byKey(suite, "Wrong answers", "wrong", entrants, ["no_answer", "broken_syntax", "other_type", "other_value"],
      (kind) => [spaced(kind), (it) => it.wrong[kind] ?? 0]),
    breakdown(suite, "Commits since the cut", "by_commits_since_cut", entrants),
    entrants.some((it) => Object.keys(it.by_language).length > 1) ? breakdown(suite, "Language", "by_language", entrants) : [],
    breakdown(suite, "Role", "by_role", entrants),
    breakdown(suite, "Target", "by_trivial", entrants),
    breakdown(suite, "Year", "by_year", entrants),
    breakdown(suite, "Repository", "by_repo", entrants, 10),
  ];
}

const scored = SUITE_ORDER.filter((suite) => runs.some((run) => run.suites[suite]));
for (const suite of scored) {
  document.getElementById("suites").append(html("section", { id: suite, class: "card", "data-link": suite }));
  section(suite, true, () => drawSuite(suite));
}

section("terms", true, () => (ofDocstrings ? [
  ["BLEU", "CodeXGLUE's smoothed BLEU-4."],
  ["ROUGE-L", "The F-measure of the longest common sequence of words."],
  ["Google style", "The share that has a section for the arguments and one for the result."],
  ["Arguments match", "The share that names exactly the function's arguments."],
  ["Mean of repositories", "BLEU with each repository counting once, however many rows it has."],
] : [
  ["Exact match", "The prediction says the same as the target, read as syntax. Layout, comments and quote style do not count."],
  ["Hard rows", "Exact match on the rows that ask for an expected value or an exception which a model can neither guess, copy from its prompt nor recall from training."],
  ["Mean of repositories", "Exact match with each repository counting once, however many rows it has."],
  ["Paper's match", "The Code2LoRA paper's exact match. It cuts a prediction to the shape of the target, so it accepts 3 + 1 for 3. Use it only to compare with that paper, as with its edit similarity and BLEU."],
  ["Role", "What the target is to its assertion: the expected value, an exception, the container after in, a whole condition, or the actual value where the operands are swapped."],
  ["Commits since the cut", "How many kept commits a row comes after its repository's last training commit. Only long histories reach the right of the curve."],
  ["Wrong answers", "How many predictions hold no answer, are no whole expression, are another type of value than the target, or are another value of its type."],
]).map(([term, meaning]) => html("p", {}, html("strong", {}, `${term}. `), meaning)));

section("rows", data.rows.length, () => [
  html("h2", {}, ofDocstrings ? "Rows" : runs.length > 1 ? "Rows where the runs disagree" : "Rows that the run gets wrong"),
  note(`A random ${count(data.rows.length)} of ${count(data.disagreements)}. The marked text is the target, and each prediction is shown as the model wrote it. Of several samples, the first right one is shown. One that ends in … is cut after 300 bytes here, and was scored whole.`),
  browser({
    name: "rows",
    items: data.rows,
    text: ({ id, suite, repo_id, input, target }) => `${id} ${suite} ${repo_id} ${input} ${target}`,
    views: [["All", (all) => all], ...runs.slice(0, runs.length > 1 && !ofDocstrings ? undefined : 0).map(({ name }, at) => (
      [`${name} is right`, (all) => all.filter((row) => row.answers[at][0])]))],
    groupOf: ["repositories", (row) => row.repo_id],
    perPage: 4,
    draw: ({ id, suite, repo_id, input, target, answers }) => html("article", {},
      note(`${suite} · ${repo_id} · id ${id}`),
      html("pre", {}, input, html("mark", {}, target)),
      html("div", { class: "answers" }, answers.map(([isRight, text], at) => [
        ofDocstrings ? html("span", {}, runs[at].name) : html("span", { class: isRight ? "right" : "wrong" }, `${isRight ? "✓" : "✗"} ${runs[at].name}`),
        text === null ? muted("no prediction") : html("pre", {}, text),
      ]))),
  }),
]);
