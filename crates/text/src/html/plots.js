// Bars and histograms.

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
  // On a narrow screen it is drawn narrow, because scaling it down would shrink its labels.
  const width = Math.min(540, document.documentElement.clientWidth - 42);
  const [height, left, top, floor] = [232, 42, 22, 196];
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
    if ((bin - first) % Math.ceil(56 / slot) === 0) {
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
