// The chart shows bandwidth against size, with the roof.

const bytesOf = (row) => row.number("gbps") * row.number("median_us") * 1e3;

function formatBytes(bytes) {
  const unit = Math.max(0, Math.min(Math.floor(Math.log2(bytes) / 10), 4));
  return `${formatFigure(bytes / 1024 ** unit)} ${["B", "KiB", "MiB", "GiB", "TiB"][unit]}`;
}

// The line goes through the median of a column in each half octave of size.
function medianLine(rows, column, kind, x, y) {
  const measured = rows.filter((row) => isPositive(row.number(column)));
  const points = [...groupBy(measured, (row) => Math.round(2 * Math.log2(bytesOf(row)))).values()]
    .map((near) => [x(median(near.map(bytesOf))), y(median(near.map((row) => row.number(column))))])
    .sort((a, b) => a[0] - b[0]);
  if (points.length === 1 && kind === "roof") {
    const [[middle, level]] = points;
    points.splice(0, 1, [middle - 12, level], [middle + 12, level]);
  }
  return svg("polyline", { class: kind, points: points.join(" ") });
}

function bandwidthMarks(rows, x, y, table) {
  const mostTrends = 6;
  const parts = ["dtype", "other_dtype", "layout", "other_layout", "cache"];
  const series = [...groupBy(rows, (row) => parts.map((name) => row.text(name)).join()).values()];
  const points = rows.map((row) => ({ row, x: x(bytesOf(row)), y: y(row.number("gbps")) }));
  const dot = ({ row, x: cx, y: cy }) => svg("circle", {
    class: `mark case ${row.text("cache") === "warm" ? "hollow" : ""}`, cx, cy, r: 2.6,
    click: () => table.show({ case_id: row.text("case_id") }),
  }, svg("title", {}, `${row.text("case_id")} on ${row.text("backend")}: ${row.text("gbps")} GB/s`));
  return [
    medianLine(rows, "roof_gbps", "roof", x, y),
    series.length <= mostTrends && series.map((own) => medianLine(own, "gbps", "trend", x, y)),
    thinOut(points).map(dot),
  ];
}

function bandwidthSection({ rows, backends, table }) {
  const [width, height, left, bottom] = [400, 230, 44, 208];
  const timed = rows.filter((row) => isPositive(bytesOf(row)));
  if (timed.length === 0) return null;
  const sizes = timed.map(bytesOf);
  const speeds = timed.flatMap((row) => [row.number("gbps"), row.number("roof_gbps")]).filter(isPositive);
  const x = logScale(least(sizes) / 1.5, most(sizes) * 1.5, left, width - 22);
  const y = logScale(10 ** Math.floor(Math.log10(least(speeds))),
    10 ** Math.floor(Math.log10(most(speeds)) + 1), bottom, 8);
  const names = [...backends.keys()];
  const panel = ([op, own]) => figure(op, chart(width, height, `Bandwidth of ${op}`,
    xAxis(powerTicks(x, 2, 6, formatBytes), y.to, bottom),
    yAxis(powerTicks(y, 10, 6, formatFigure), left, x.to),
    [...groupBy(own, "backend")].map(([backend, some]) =>
      svg("g", { style: seriesStyle(names.indexOf(backend)) }, bandwidthMarks(some, x, y, table)))));
  const draw = (dtype) =>
    [...groupBy(timed.filter((row) => dtype === "all" || row.text("dtype") === dtype), "op")].map(panel);
  return section("bandwidth", "Bandwidth",
    "GB/s against the bytes read and written. The dashed roof is a cache-cold copy of the same " +
    "size on the same backend. A hollow mark had a warm cache.",
    chooser("Dtype", ["all", ...distinct(timed, "dtype")], draw, legend(names)));
}

