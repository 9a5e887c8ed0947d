const table = document.querySelector("main").appendChild(document.createElement("table"));
const addRow = (cells) => {
  const row = table.insertRow();
  for (const cell of cells) row.insertCell().textContent = cell.replaceAll("\t", cells[0]);
};
addRow(JSON.parse(document.getElementById("columns").text).map((column) => column.name));
let above = [];
for (const line of document.getElementById("rows").text.split("\n").filter(Boolean)) {
  above = JSON.parse(line).map((cell, i) => (cell === 0 ? above[i] : cell));
  addRow(above);
}
