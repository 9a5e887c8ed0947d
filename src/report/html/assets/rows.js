// This file reads the rows that the tool wrote into the page, and does arithmetic over them.

const COLUMNS = JSON.parse(document.getElementById("columns").text);
const COLUMN_INDEX = new Map(COLUMNS.map((column, index) => [column.name, index]));

// An empty cell becomes NaN.
const toNumber = (text) => (text === "" ? NaN : Number(text.replace(/^(-?)inf$/, "$1Infinity")));

class Row {
  constructor(cells) {
    this.cells = cells;
  }

  // A tab stands for the case id.
  text(name) {
    const cell = this.cells[COLUMN_INDEX.get(name)] ?? "";
    return cell.includes("\t") ? cell.split("\t").join(this.text("case_id")) : cell;
  }

  number(name) {
    return toNumber(this.text(name));
  }
}

// A 0 stands for the cell above.
function loadRows() {
  const lines = document.getElementById("rows").text.trim();
  const table = JSON.parse(`[${lines.replaceAll("\n", ",")}]`);
  return table.map((cells, index) => {
    for (let i = 0; i < cells.length; ++i) if (cells[i] === 0) cells[i] = table[index - 1][i];
    return new Row(cells);
  });
}

// Groups come in the order of first appearance. `key` is a function or a column's name.
function groupBy(items, key) {
  const keyOf = typeof key === "function" ? key : (row) => row.text(key);
  const groups = new Map();
  for (const item of items) {
    const name = keyOf(item);
    if (groups.has(name)) groups.get(name).push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

const distinct = (rows, column) => [...groupBy(rows, column).keys()];
const isPositive = (value) => value > 0 && value < Infinity;
const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

