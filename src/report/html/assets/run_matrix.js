// Each backend gets a matrix of operators against dtypes.

function summarise(rows, column, reduce, unit = "") {
  const values = rows.map((row) => row.number(column)).filter((value) => !Number.isNaN(value));
  return values.length > 0 ? formatFigure(reduce(values)) + unit : "\u2013";
}

const MATRIX_FIGURES = {
  "cases": (rows) => {
    const failures = rows.filter(hasFailed).length;
    if (failures > 0) return `\u2717 ${failures}/${rows.length}`;
    const passes = rows.filter((row) => row.text("verdict") === "pass").length;
    return passes === rows.length ? String(passes) : `${passes}/${rows.length}`;
  },
  "largest error, as a share of its bound": (rows) => summarise(rows, "bound_pct", most, "%"),
  "largest error in ULP": (rows) => summarise(rows, "max_ulp", most),
  "median share of the roof": (rows) => summarise(rows, "roof_pct", median, "%"),
};

function matrixCell(rows, figureOf, click) {
  const verdicts = groupBy(rows, "verdict");
  const passes = verdicts.get("pass")?.length ?? 0;
  let tone = passes === rows.length ? "good" : "doubtful";
  if (passes === 0) tone = "plain";
  if (rows.some(hasFailed)) tone = "bad";
  const title = [...verdicts].map(([verdict, some]) => `${some.length} ${verdict}`).join(", ");
  return html("td", { class: tone, title }, html("button", { click }, figureOf(rows)));
}

function matrixSection({ rows, backends, table }) {
  const named = rows.filter((row) => row.text("op") !== "");
  if (named.length === 0) return null;
  const failing = distinct(named.filter(hasFailed), "op");
  const ops = [...new Set([...failing, ...distinct(named, "op")])];
  const dtypes = distinct(named, "dtype");
  const search = html("input", { type: "search", placeholder: "Find an operator", input: () => narrow() });
  const isWanted = (op) => op.toLowerCase().includes(search.value.toLowerCase().replaceAll("_", "").trim());
  const narrow = () => {
    for (const line of document.querySelectorAll(".matrix tbody tr")) line.hidden = !isWanted(line.firstChild.textContent);
  };
  const matrix = (backend, own, figureOf) => {
    const byOp = groupBy(own, "op");
    const line = (op) => {
      const byDtype = groupBy(byOp.get(op) ?? [], "dtype");
      const node = html("tr", {}, html("th", {}, op), dtypes.map((dtype) => (byDtype.has(dtype)
        ? matrixCell(byDtype.get(dtype), figureOf, () => table.show({ backend, op, dtype }))
        : html("td"))));
      node.hidden = !isWanted(op);
      return node;
    };
    const head = html("tr", {}, ["", ...dtypes].map((dtype) => html("th", {}, dtype)));
    return figure(backend, html("div", { class: "window" },
      html("table", { class: "matrix" }, html("thead", {}, head), html("tbody", {}, ops.map(line)))));
  };
  const draw = (choice) =>
    [...backends].map(([backend, own]) => matrix(backend, own, MATRIX_FIGURES[choice]));
  return section("matrix", "Operators and dtypes",
    `${countOf(ops.length, "operator")}${failing.length > 0 ? ", those with failures first" : ""}. Click a cell for its rows.`,
    chooser("Show", Object.keys(MATRIX_FIGURES), draw, ops.length > 20 && search, badge("good", "all passed"),
      badge("doubtful", "some passed, of all"), badge("plain", "skipped or unchecked"),
      badge("bad", "\u2717 failed, of all")));
}

