// Uses a page as a reader would. page_test.cpp appends this file and a call of report().

const HOSTILE = "\x3C/script>\x3C!--\x3Cscript><img src=x onerror=\"hacked=1\">&lt;\\'{0}\u6607";
const complaints = [];

function expectSame(what, found, wanted) {
  const [a, b] = [JSON.stringify(found), JSON.stringify(wanted)];
  if (a !== b) complaints.push(`${what} is ${a}, not ${b}`);
}

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const press = (selector, text) => all(selector).find((node) => node.textContent === text).click();
const sortOn = (name) => press("#cases th button", name);

function cellsUnder(name) {
  const place = texts("#cases th").indexOf(name) + 1;
  return texts(`#cases tbody td:nth-child(${place})`);
}

function typeFilter(query) {
  all("#filter")[0].value = query;
  all("#filter")[0].dispatchEvent(new Event("input"));
  return texts("#position")[0];
}

function checkFailingRun() {
  expectSame("the verdict", texts("#verdict"), ["Failed"]);
  expectSame("the sections", all("section").map((node) => node.id),
    ["failures", "matrix", "bandwidth", "errors", "backends", "cases"]);
  expectSame("the replayed cases", texts(".command code").map((text) => text.match(/--case (\S+)/)[1]),
    ["sinc/fp32/64", "sinc/fp32/4096"]);
  expectSame("the matrix", texts("#matrix td"), ["2", "2", "\u2717 2/2", "2"]);
  expectSame("the marks and roofs", [all("#bandwidth circle").length, all(".roof").length], [8, 4]);
  const counted = texts("#errors rect title").map((text) => text.replace(/.*:|\D/g, ""));
  expectSame("the elements", counted.reduce((sum, count) => sum + Number(count), 0), 4 * (64 + 4096));
  expectSame("the comparison", texts("#backends tbody tr:first-child td").slice(0, 4),
    ["aclnnSinc", "2", "2", "2"]);
  all("#matrix .bad button")[0].click();
  expectSame("the cell's rows", cellsUnder("verdict"), ["fail", "fail"]);
  for (const menu of all("select")) {
    menu.selectedIndex = menu.length - 1;
    menu.dispatchEvent(new Event("change"));
  }
  expectSame("the roof's shares", texts("#matrix td").filter((text) => text.endsWith("%")).length, 4);
}

function checkManyRows() {
  expectSame("the command", texts(".command code"), [`run ${HOSTILE}/9`]);
  expectSame("the first row", cellsUnder("case_id")[0], `${HOSTILE}/9`);
  sortOn("max_ulp");
  expectSame("the ascending errors", cellsUnder("max_ulp").slice(5, 10), ["6", "8", "9", "10", "11"]);
  sortOn("max_ulp");
  expectSame("the descending errors", cellsUnder("max_ulp").slice(0, 2), ["inf", "249"]);
  press("button", "Next");
  press("button", "Next");
  expectSame("the last page", texts("#position"), ["201 to 250 of 250"]);
  expectSame("the last errors", cellsUnder("max_ulp").slice(-2), ["1", ""]);
  expectSame("a word", typeFilter("CRASH"), "1 to 1 of 1");
  expectSame("a range", typeFilter("max_ulp>5 max_ulp<11 -verdict=crash"), "1 to 3 of 3");
  expectSame("a closed range", typeFilter("max_ulp>=10 max_ulp<=11"), "1 to 2 of 2");
  expectSame("an open quote", typeFilter('"nothing \\'), "no rows");
  all("#matrix td button")[0].click();
  expectSame("the cell's rows", texts("#position"), ["1 to 100 of 250"]);
  all("#cases tbody tr")[0].click();
  expectSame("the details", texts(".details dd").at(-1), `run ${HOSTILE}/7`);
  press("#shown-columns label", "op");
  expectSame("the added column", cellsUnder("op")[0], HOSTILE);
}

function checkTwoCards() {
  expectSame("the pairs", texts("#backends figcaption"),
    ["new:0 against old:0", "old:1 against old:0", "new:1 against old:1"]);
  expectSame("the smallest failures", texts(".failure strong"), ["2x1", "2x6"]);
  press(".failure button", "and 4 like it");
  expectSame("those like it", texts("#position"), ["1 to 5 of 5"]);
}

function checkLines() {
  const linesIn = (id) => Object.fromEntries(all(`#${id} figure`).map((panel) =>
    [panel.firstChild.textContent, [...panel.querySelectorAll(".trend")].map((line) => line.points.length)]));
  const products = { Mm: [3, 3], Square: [3], Mixed: [] };
  expectSame("the lines of throughput", linesIn("throughput"), products);
  expectSame("the lines of bandwidth", linesIn("bandwidth"), { ...products, Sum: [3, 3], Lerps: [3] });
  const places = all("#bandwidth figure:nth-child(4) circle").map((mark) => mark.cx.baseVal.value);
  expectSame("the sizes of sums with one element", new Set(places).size, 3);
  expectSame("the first mark", texts("#throughput circle title")[0].split(": ")[1], "1 TFLOP/s");
  expectSame("the column", cellsUnder("tflops").slice(0, 2), ["1", "2"]);
}

function checkSheet() {
  expectSame("the title", document.title, HOSTILE);
  expectSame("the top", texts("header li, #facts *"), [HOSTILE, "bad ? ", HOSTILE, HOSTILE]);
  expectSame("the last column", cellsUnder(HOSTILE), [HOSTILE, "", "", ""]);
  expectSame("the overview", all("#ratios g").map((mark) => mark.classList[0]), ["bad", "plain", "good"]);
  const unity = all("#cases tbody .unity")[0].x1.baseVal.value;
  const sides = all("#cases tbody line.mark")
    .map(({ x1, x2 }) => [x1, x2].map((end) => Math.sign(end.baseVal.value - unity)));
  expectSame("the intervals' sides of 1", sides, [[1, 1], [-1, 1], [-1, -1]]);
  sortOn("ratio");
  expectSame("the sorted cases", cellsUnder("case_id"), ["d", HOSTILE, "a", "b"]);
  press("#cases .controls button", "1 vanished");
  expectSame("the vanished cases", cellsUnder("case_id"), ["b"]);
}

function checkHistory() {
  expectSame("the cases", cellsUnder("case_id"), ["untimed", HOSTILE]);
  const heights = [...all("#cases tbody polyline")[1].points].map((point) => point.y);
  expectSame("the slower nights", heights.map((y) => y < heights[0]), [0, 0, 0, 0, 1, 1, 1, 1].map(Boolean));
  expectSame("the failed nights", texts("#cases tbody circle.bad title"), ["n8.csv"]);
  all("#cases tbody tr")[1].click();
  expectSame("the enlarged trend", all(".details circle").length, 8);
}

// An exception leaves no outcome, and shows in the browser's log as any script error does.
function report(checks) {
  checks();
  expectSame("injected markup", [all("img").length, all("script").length, "hacked" in window], [0, 4, false]);
  expectSame("outside files", all("[src], [href]:not([href^='#'])").length, 0);
  expectSame("broken drawings", all("svg").filter((node) => /NaN|Infinity/.test(node.outerHTML)).length, 0);
  document.body.textContent = `\noutcome: ${complaints.join("; ") || "all held"}\n`;
}

function checkManyOperators() {
  const shown = () => all("#matrix tbody tr").filter((line) => !line.hidden).map((line) => line.firstChild.textContent);
  expectSame("the first failure", texts(".failure strong")[0], "sinc/fp32/8");
  expectSame("a passing operator after the failing ones", shown().at(-1), "aclnnLerps");
  const search = all("#matrix input")[0];
  search.value = "log_s";
  search.dispatchEvent(new Event("input"));
  expectSame("the operators found", shown(), ["aclnnLogSigmoid"]);
}
