// Text only ever enters the page as text nodes and attribute values, so nothing in it is markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const refill = (node, ...children) => {
  node.replaceChildren();
  fill(node, {}, children);
};

const section = (id, title, note, ...children) =>
  html("section", { id }, html("h2", {}, title), html("p", { class: "note" }, note), children);

const figure = (caption, ...children) =>
  html("figure", {}, html("figcaption", {}, caption), children);

const badge = (tone, text) => html("span", { class: `badge ${tone}` }, text);

// The result is a menu, and below it whatever `draw` makes of the choice.
function chooser(label, choices, draw, ...beside) {
  const panels = html("div", { class: "panels" });
  const redraw = () => refill(panels, draw(choices[menu.selectedIndex]));
  const menu = html("select", { change: redraw }, choices.map((text) => html("option", {}, text)));
  redraw();
  return [html("div", { class: "controls" }, html("label", {}, `${label} `, menu), beside), panels];
}

const formatCount = (count) => count.toLocaleString("en");
const countOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function formatFigure(value) {
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? "inf" : "-inf";
  if (size >= 1e6 || (size > 0 && size < 1e-3)) return value.toExponential(1);
  return size >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

