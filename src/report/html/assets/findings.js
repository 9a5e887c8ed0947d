// The pages of `compare`, `fleet` and `history` share this table of findings.

function formatComparisonCell(row, { name, isNumber }) {
  if (name === "finding") return badge(row.text("_tone"), row.text(name));
  const number = row.number(name);
  const isLong = isNumber && number >= 0.1 && number < Infinity && !Number.isInteger(number);
  return isLong ? number.toFixed(number < 10 ? 3 : 1) : row.text(name);
}

function findingsTable(rows, picture, example) {
  const names = COLUMNS.map((column) => column.name).filter((name) => name !== "_tone");
  const table = new Table(rows, {
    shown: names.filter((name) => rows.length === 0 || rows.some((row) => row.text(name) !== "")),
    format: formatComparisonCell, picture, example,
  });
  const findings = [...groupBy(rows, "finding")].map(([finding, lines]) =>
    html("button", { class: "plain", click: () => table.show({ finding }) },
      badge(lines[0].text("_tone"), `${formatCount(lines.length)} ${finding}`)));
  const listing = section("cases", "Cases", "The worst come first. Click a heading to sort, or a row to open it.",
    html("div", { class: "controls" }, findings), table.nodes);
  return { table, listing };
}

