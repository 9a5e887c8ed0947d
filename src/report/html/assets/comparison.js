// This file puts the page of `compare` and of `fleet` together.

const RATIO_LIMIT = 4;

function intervalOf(row) {
  const ratio = row.number("ratio");
  const end = (name) => (Number.isNaN(row.number(name)) ? ratio : row.number(name));
  return { ratio, low: end("ratio_low"), high: end("ratio_high") };
}

const describeLine = (row) =>
  ["case_id", "device", "finding", "ratio"].map((name) => row.text(name)).filter(Boolean).join(", ");

// The chart shows every ratio, from the largest to the smallest. Where the ratios outnumber the
// pixels, each mark is the worst finding among its neighbours.
function overview(rows, span, table) {
  const [width, height, left, mostMarks] = [1100, 220, 50, 260];
  const y = ratioScale(span, RATIO_LIMIT, height - 10, 10);
  const ranked = rows.map((row, order) => ({ row, order, ...intervalOf(row) }))
    .sort((a, b) => b.ratio - a.ratio);
  const slots = Math.min(ranked.length, mostMarks);
  ranked.forEach((line, rank) => (line.slot = Math.floor((rank * slots) / ranked.length)));
  const marks = [...groupBy(ranked, (line) => line.slot)].map(([slot, lines]) => {
    const { row, ratio, low, high } = lines.reduce((a, b) => (b.order < a.order ? b : a));
    const x = left + ((slot + 0.5) * (width - left)) / slots;
    const click = () => table.show({ case_id: row.text("case_id") });
    return svg("g", { class: row.text("_tone"), click }, svg("title", {}, describeLine(row)),
      svg("line", { class: "mark", x1: x, x2: x, y1: y(low), y2: y(high), opacity: 0.6 }),
      svg("circle", { class: "mark case", cx: x, cy: y(ratio), r: slots > 100 ? 2 : 3.5 }));
  });
  const note = `${countOf(rows.length, "ratio")}, largest first.` +
    (COLUMN_INDEX.has("ratio_low") ? " A line is a confidence interval." : "") +
    (slots < rows.length ? " Each mark is the worst finding among its neighbours." : "");
  return section("ratios", "Ratios", note,
    html("figure", {}, chart(width, height, "Ratios", yAxis(y.ticks, left, width), marks)));
}

function intervalPicture(span) {
  const width = 260;
  const x = ratioScale(span, RATIO_LIMIT, 22, width - 22);
  const draw = (row) => {
    const { ratio, low, high } = intervalOf(row);
    return chart(width, 25, describeLine(row),
      x.ticks.map((tick) =>
        svg("line", { class: tickClass(tick), x1: tick.at, x2: tick.at, y1: 0, y2: 25 })),
      isPositive(ratio) && svg("g", { class: row.text("_tone") },
        svg("line", { class: "mark", x1: x(low), x2: x(high), y1: 12, y2: 12, "stroke-width": 2 }),
        svg("circle", { class: "mark", cx: x(ratio), cy: 12, r: 3 })));
  };
  return { after: "ratio", head: chart(width, 16, "Scale", xAxis(x.ticks, -1, -1)), draw };
}

function showComparison() {
  const rows = loadRows();
  const measured = rows.filter((row) => isPositive(row.number("ratio")));
  // The scale holds the ratios and a typical interval; a wider one runs to its edge.
  const ends = (name) => measured.map((row) => intervalOf(row)[name]);
  const span = [...ends("ratio"), median(ends("low")), median(ends("high"))];
  const picture = measured.length > 0 ? intervalPicture(span) : null;
  const { table, listing } = findingsTable(rows, picture, "sinc ratio>1.05 -fp16");
  fill(document.querySelector("main"), {}, [measured.length > 1 && overview(measured, span, table), listing]);
}

showComparison();
