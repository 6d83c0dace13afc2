// The end of the page: distributions, the docstring funnel, and what was left out.

const MOST_KINDS = 7;

for (const [id, counts] of [["roles", stats.target_roles], ["types", stats.assertion_types]]) {
  section(id, total("rows"), () => {
    const kinds = Object.entries(counts).sort((a, b) => b[1] - a[1]);
    const rest = kinds.length > MOST_KINDS + 1 ? kinds.splice(MOST_KINDS) : [];
    if (rest.length) kinds.push([`${rest.length} others`, sum(rest.map(([, n]) => n)), "before"]);
    return [
      note(id === "roles" ? "Only an expected value or an exception asks what the code does." : "The statement or call that the target belongs to."),
      bars(kinds.map(([label, value, series]) => ({ label, value, series, note: share(value, total("rows")) }))),
    ];
  });
}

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

section("cap", sum(data.rows_before_cap), () => {
  const series = [
    { series: "before", label: "Before the cap", bins: data.rows_before_cap },
    { series: "train", label: "In the dataset", bins: data.rows_after_cap },
  ];
  return [legend(series.map((s) => key(s.series, s.label))), histogram(series, "rows", "commits")];
});

section("files", stats.files.length, () => table("files", [
  ["File", (it) => it.path], ["Rows", (it) => it.rows], ["Bytes", (it) => it.bytes],
], stats.files));

section("funnel", data.funnels.some((it) => it.found), () => html("div", { class: "columns" }, data.funnels.map((funnel) => {
  let remaining = funnel.found;
  const steps = funnel.dropped.map(([reason, n]) => {
    remaining -= n;
    const label = `− ${spaced(reason)}`;
    if (funnel.not_run.includes(reason)) return { label, value: 0, note: muted("not run") };
    return { label, value: remaining, series: "before", note: [muted(n ? `−${count(n)} · ` : ""), count(remaining)] };
  });
  return html("div", {}, html("h3", {}, funnel.source), bars([
    { label: "Found", value: funnel.found, series: "before", note: count(funnel.found) },
    ...steps,
    { label: "Kept", value: funnel.kept, note: [muted(`${percent(funnel.kept, funnel.found)} · `), count(funnel.kept)] },
  ]));
})));

section("dropped", data.dropped.length, () => table("dropped", [
  ["Reason", ([reason]) => reason, ([reason, , meaning, places]) => [
    spaced(reason),
    html("div", { class: "muted" }, withCode(meaning)),
    places.map((place) => html("div", {}, html("code", {}, place))),
  ]],
  ["Count", ([, n]) => n],
], data.dropped));
