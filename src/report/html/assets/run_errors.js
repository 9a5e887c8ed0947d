// The histograms show the error in ULPs. The tool defines ULP_LIMITS.

const ULP_LABELS = [...ULP_LIMITS.map((limit) => `\u2264${limit}`), "more"];

function sumHistograms(rows) {
  const sums = ULP_LABELS.map(() => 0);
  for (const row of rows) {
    row.text("ulp_histogram").split(" ", sums.length).forEach((count, i) => (sums[i] += Number(count)));
  }
  return sums;
}

function histogram(dtype, rows, names) {
  const [width, height, left, bottom] = [400, 160, 44, 138];
  const series = [...groupBy(rows, "backend")].map(([name, own]) => [name, sumHistograms(own)]);
  const tallest = most([1, ...series.flatMap(([, sums]) => sums).filter(isPositive)]);
  // The scale starts below 1, so that a single element shows.
  const y = logScale(0.3, 10 ** Math.floor(Math.log10(tallest) + 1), bottom, 8);
  const slot = (width - left - 10) / ULP_LABELS.length;
  const bar = (slot - 8) / series.length;
  const bars = series.map(([name, sums], place) =>
    svg("g", { style: seriesStyle(names.indexOf(name)) }, sums.map((count, i) => count > 0 &&
      svg("rect", {
        class: "mark", "stroke-width": 0, x: left + i * slot + 4 + place * bar, y: y(count),
        width: bar * 0.9, height: bottom - y(count),
      }, svg("title", {}, `${name}: ${countOf(count, "element")}`)))));
  const labels = ULP_LABELS.map((label, i) =>
    svg("text", { x: left + (i + 0.5) * slot, y: bottom + 14, "text-anchor": "middle" }, label));
  const ticks = powerTicks(y, 10, 5, (count) => count.toLocaleString("en", { notation: "compact" }));
  return figure(dtype,
    chart(width, height, `Errors in ${dtype}`, yAxis(ticks, left, width - 10), bars, labels));
}

function errorsSection({ rows, backends }) {
  const judged = rows.filter((row) => row.text("ulp_histogram") !== "");
  if (judged.length === 0) return null;
  const names = [...backends.keys()];
  const draw = (op) =>
    [...groupBy(judged.filter((row) => op === "all" || row.text("op") === op), "out_dtype")]
      .map(([dtype, own]) => histogram(dtype, own, names));
  return section("errors", "Errors",
    "Elements by their error in ULPs, for each output type. Where terms cancel, honest code is " +
    "many ULPs off too. A case with several outputs counts its worst, under the type of its first.",
    chooser("Operator", ["all", ...distinct(judged, "op")], draw, legend(names)));
}

