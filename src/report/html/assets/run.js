// This file puts the page of a run together.

const VERDICT_TONES = { fail: "bad", crash: "bad", timeout: "bad", xfail: "doubtful", pass: "good" };
const hasFailed = (row) => VERDICT_TONES[row.text("verdict")] === "bad";

function formatRunCell(row, { name, isNumber }) {
  const text = row.text(name);
  if (name === "verdict") {
    const isWeak = text === "pass" && row.text("weak") === "1";
    return badge(VERDICT_TONES[text] ?? "plain", isWeak ? "pass (weak)" : text);
  }
  return isNumber && /[.e]/.test(text) ? formatFigure(row.number(name)) : text;
}

function showRun() {
  const rows = loadRows();
  if (rows.length === 0) return;
  const varies = (name) => rows.some((row) => row.text(name) !== rows[0].text(name));
  const isFilled = (name) => rows.some((row) => row.text(name) !== "");
  const figures = ["bound_pct", "max_ulp", "median_us", "noise_pct", "gbps", "roof_pct", "tflops", "time_ratio", "excuse", "reason"];
  const table = new Table([...rows.filter(hasFailed), ...rows.filter((row) => !hasFailed(row))], {
    shown: ["verdict", "case_id", ...["backend", "host"].filter(varies), ...figures.filter(isFilled)],
    format: formatRunCell,
    example: "sinc dtype=fp16 max_ulp>1 -verdict=pass",
  });
  const run = { rows, backends: groupBy(rows, "backend"), table };
  const sections = [
    failuresSection(run), matrixSection(run), bandwidthSection(run), throughputSection(run),
    errorsSection(run), backendsSection(run),
    section("cases", "Cases",
      "Failures come first. Click a heading to sort, or a row for all its columns.", table.nodes),
  ].filter(Boolean);
  const links = sections.map((part) => html("a", { href: `#${part.id}` }, part.firstChild.textContent));
  fill(document.querySelector("main"), {}, [html("nav", {}, links), sections]);
}

showRun();
