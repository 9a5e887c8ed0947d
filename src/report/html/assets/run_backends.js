// A backend's base is the first on its device. That one's base is the first backend of all.

function pairUp(rows, baseRows) {
  const keyOf = (row) => `${row.text("case_id")}\n${row.text("seed")}`;
  const bases = new Map(baseRows.map((row) => [keyOf(row), row]));
  return rows.flatMap((row) => {
    const base = bases.get(keyOf(row));
    if (!base) return [];
    // A kernel that fails may not have done the work, so its time is no speed-up.
    const hasFailure = [row, base].some((side) => ["fail", "xfail"].includes(side.text("verdict")));
    return [{ row, base, ratio: hasFailure ? NaN : row.number("median_us") / base.number("median_us") }];
  });
}

function ratioStrip(pairs, x, table) {
  const points = pairs.filter(({ ratio }) => isPositive(ratio))
    .map((pair) => ({ ...pair, x: x(pair.ratio), y: 12 }));
  return chart(x.to + x.from, 25, "Time ratios",
    x.ticks.map((tick) =>
      svg("line", { class: tickClass(tick), x1: tick.at, x2: tick.at, y1: 0, y2: 25 })),
    thinOut(points).map(({ row, ratio, x: cx, y: cy }) => svg("circle", {
      class: "mark case", cx, cy, r: 3, click: () => table.show({ case_id: row.text("case_id") }),
    }, svg("title", {}, `${row.text("case_id")}: ${formatFigure(ratio)}\u00D7`))));
}

function versusLine(label, pairs, x, table) {
  const ratios = pairs.map(({ ratio }) => ratio).filter(isPositive);
  const differing = (some, name) =>
    formatCount(some.filter(({ row, base }) => row.text(name) !== base.text(name)).length);
  const hashed = pairs.filter(({ row, base }) => row.text("digest") && base.text("digest"));
  const cell = (text) => html("td", { class: "number" }, text);
  return html("tr", {}, html("td", {}, label), cell(formatCount(pairs.length)),
    cell(differing(pairs, "verdict")), cell(hashed.length > 0 && differing(hashed, "digest")),
    x && cell(ratios.length > 0 && `${formatFigure(geometricMean(ratios))}\u00D7`),
    x && html("td", {}, ratioStrip(pairs, x, table)));
}

function backendsSection({ backends, table }) {
  if (backends.size < 2) return null;
  const all = [...backends];
  const paired = all.slice(1).map(([name, rows]) => {
    const first = all.find(([, other]) => other[0].text("device") === rows[0].text("device"));
    const [baseName, baseRows] = first[0] === name ? all[0] : first;
    return [name, pairUp(rows, baseRows), baseName];
  });
  const ratios = paired.flatMap(([, pairs]) => pairs.map(({ ratio }) => ratio)).filter(isPositive);
  const x = ratios.length > 0 && ratioScale(ratios, 25, 22, 318);
  const versus = ([name, pairs, baseName], index) => {
    const headings = ["cases", "other verdict", "other bits", x && "time"].filter(Boolean);
    const head = html("tr", {}, html("th"),
      headings.map((heading) => html("th", { class: "number" }, heading)),
      x && html("th", {}, chart(x.to + x.from, 16, "Scale", xAxis(x.ticks, -1, -1))));
    const lines = [...groupBy(pairs, ({ row }) => row.text("op")), ["all", pairs]]
      .map(([op, some]) => versusLine(op, some, x, table));
    return figure(`${name} against ${baseName}`,
      html("table", { class: "listing", style: seriesStyle(index + 1) }, html("thead", {}, head),
        html("tbody", {}, lines)));
  };
  const note = "The cases that both were given." +
    (x ? " Time is the geometric mean of the ratios; above 1, the second named is faster." : "");
  return section("backends", "Backend against backend", note,
    html("div", { class: "panels" }, paired.map(versus)));
}

