// The charts show a rate against the work of one launch: bytes, with the roof, or FLOPs.

function formatScaled(value, step, units) {
  const unit = Math.max(0, Math.min(Math.floor(Math.log(value) / Math.log(step) + 1e-9), units.length - 1));
  return `${formatFigure(value / step ** unit)} ${units[unit]}`;
}

// The work comes from the rate and the time, since `elements` counts only one output. The margin
// on each side of the sizes leaves room for a tick, even if there is only one size.
const BANDWIDTH = {
  id: "bandwidth", title: "Bandwidth", column: "gbps", unit: "GB/s", roof: "roof_gbps", margin: 1.5,
  workOf: (row) => row.number("gbps") * row.number("median_us") * 1e3,
  ticksOf: (x) => powerTicks(x, 2, 6, (bytes) => formatScaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"])),
  note: "GB/s against the bytes read and written. The dashed roof is a cache-cold copy of the same " +
    "size on the same backend.",
};

const THROUGHPUT = {
  id: "throughput", title: "Throughput", column: "tflops", unit: "TFLOP/s", margin: 3.2,
  workOf: (row) => row.number("tflops") * row.number("median_us") * 1e6,
  ticksOf: (x) => powerTicks(x, 10, 5, (flops) => formatScaled(flops, 1000, ["", "k", "M", "G", "T", "P"])),
  note: "TFLOP/s against the FLOPs of one launch, for the operators that have a count of them.",
};

// The line goes through the medians of each group of rows.
function medianLine(groups, column, kind, { workOf, x, y }) {
  const points = groups
    .map((near) => [x(median(near.map(workOf))), y(median(near.map((row) => row.number(column))))])
    .sort((a, b) => a[0] - b[0]);
  if (points.length === 1) {
    const [[middle, level]] = points;
    points.splice(0, 1, [middle - 12, level], [middle + 12, level]);
  }
  return svg("polyline", { class: kind, points: points.join(" ") });
}

function roofLine(rows, plot) {
  const measured = rows.filter((row) => isPositive(row.number(plot.roof)));
  const groups = groupBy(measured, (row) => halfOctave(plot.workOf(row)));
  return medianLine([...groups.values()], plot.roof, "roof", plot);
}

function rateMarks(rows, plot, table) {
  const mostTrends = 8;
  const { column, unit, roof, workOf, x, y } = plot;
  const lines = linesOf(rows);
  const points = rows.map((row) => ({ row, x: x(workOf(row)), y: y(row.number(column)) }));
  const dot = ({ row, x: cx, y: cy }) => svg("circle", {
    class: `mark case ${row.text("cache") === "warm" ? "hollow" : ""}`, cx, cy, r: 2.6,
    click: () => table.show({ case_id: row.text("case_id") }),
  }, svg("title", {}, `${row.text("case_id")} on ${row.text("backend")}: ${row.text(column)} ${unit}`));
  return [
    roof && roofLine(rows, plot),
    lines.length <= mostTrends && lines.map((line) => medianLine(line, column, "trend", plot)),
    thinOut(points).map(dot),
  ];
}

function rateSection(rate, { rows, backends, table }) {
  const [width, height, left, bottom] = [400, 230, 44, 208];
  const timed = rows.filter((row) => isPositive(rate.workOf(row)));
  if (timed.length === 0) return null;
  const sizes = timed.map(rate.workOf);
  const speeds = timed.flatMap((row) => [row.number(rate.column), row.number(rate.roof)]).filter(isPositive);
  const x = logScale(least(sizes) / rate.margin, most(sizes) * rate.margin, left, width - 22);
  const y = logScale(10 ** Math.floor(Math.log10(least(speeds))),
    10 ** Math.floor(Math.log10(most(speeds)) + 1), bottom, 8);
  const names = [...backends.keys()];
  const panel = ([op, own]) => figure(op, chart(width, height, `${rate.title} of ${op}`,
    xAxis(rate.ticksOf(x), y.to, bottom),
    yAxis(powerTicks(y, 10, 6, formatFigure), left, x.to),
    [...groupBy(own, "backend")].map(([backend, some]) =>
      svg("g", { style: seriesStyle(names.indexOf(backend)) }, rateMarks(some, { ...rate, x, y }, table)))));
  const draw = (dtype) =>
    [...groupBy(timed.filter((row) => dtype === "all" || row.text("dtype") === dtype), "op")].map(panel);
  return section(rate.id, rate.title,
    `${rate.note} A line joins cases that differ in one size. A hollow mark had a warm cache.`,
    chooser("Dtype", ["all", ...distinct(timed, "dtype")], draw, legend(names)));
}

const bandwidthSection = (run) => rateSection(BANDWIDTH, run);
const throughputSection = (run) => rateSection(THROUGHPUT, run);
