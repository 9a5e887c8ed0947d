// This file puts the page of `history` together.

const trendKey = (caseId, machine) => `${caseId}\n${machine}`;
const TREND_OF = new Map(TRENDS.map(([caseId, machine, times, failed]) =>
  [trendKey(caseId, machine), { times, failed }]));
const RUN_INDEX = new Map(RUNS.map(([name], index) => [name, index]));

// The line is the case's time in each run, a dot below it is a failure, and the upright line is the
// run of this finding. Only the large chart has axes, and names each run.
function trendChart(row, width, height, isLarge) {
  const { times, failed } = TREND_OF.get(trendKey(row.text("case_id"), row.text("machine")));
  const [left, right, bottom] = isLarge ? [70, width - 20, height - 24] : [4, width - 4, height - 4];
  const x = (run) => Math.round(10 * (left + ((run + 0.5) / RUNS.length) * (right - left))) / 10;
  const timed = [...times.keys()].filter((run) => times[run] > 0);
  const values = timed.map((run) => times[run]);
  // The scale spans at least a tenth either way, so that a steady case looks steady.
  const [low, high] = [Math.min(least(values), median(values) / 1.1), Math.max(most(values), median(values) * 1.1)];
  const y = logScale(low, high, bottom - 5, isLarge ? 10 : 3);
  const found = RUN_INDEX.get(row.text("run"));
  const describe = (run) =>
    [...RUNS[run], times[run] > 0 && `${times[run]} \u00B5s`].filter(Boolean).join("\n");
  const dot = (run, cy, tone) => svg("circle", { class: `mark ${tone}`, cx: x(run), cy, r: isLarge ? 2.5 : 2 },
    svg("title", {}, describe(run)));
  const ticks = timed.length === 0 ? [] : [low, Math.sqrt(low * high), high]
    .map((value) => ({ at: y(value), label: `${formatFigure(value)} \u00B5s` }));
  const name = (run, at, anchor) => svg("text", { x: at, y: height - 6, "text-anchor": anchor }, RUNS[run][0]);
  return chart(width, height, `The trend of ${row.text("case_id")}`,
    isLarge && [yAxis(ticks, left, right), name(0, left, "start"), name(RUNS.length - 1, right, "end")],
    found !== undefined &&
      svg("line", { class: `mark ${row.text("_tone")}`, x1: x(found), x2: x(found), y1: 0, y2: bottom }),
    svg("g", { style: seriesStyle(0) },
      svg("polyline", { class: "series", points: timed.map((run) => `${x(run)},${y(times[run])}`).join(" ") }),
      isLarge && timed.map((run) => dot(run, y(times[run]), ""))),
    failed.map((run) => dot(run, bottom, "bad")));
}

function showHistory() {
  const picture = {
    after: "case_id",
    head: "trend",
    draw: (row) => trendChart(row, 220, 30, false),
    enlarge: (row) => trendChart(row, 1000, 240, true),
  };
  fill(document.querySelector("main"), {}, [findingsTable(loadRows(), picture, "sinc ratio>1.1").listing]);
}

showHistory();
