// This section lists the failures, with the commands that replay them.

function commandLine(command) {
  const code = html("code", {}, command);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(command);
      target.textContent = "Copied";
    } catch {
      // A page from a plain HTTP server has no clipboard.
      target.textContent = "Selected";
    }
  };
  return html("div", { class: "command" }, code, html("button", { click: copy }, "Copy"));
}

// A reason starts with what broke, and a colon.
const whatBroke = (row) => row.text("reason").split(/[:\d]/)[0];

// The size comes from the shape, since a case that crashed has no count of elements.
const sizeOf = (row) => (row.text("shape").match(/\d+/g) ?? []).reduce((size, n) => size * n, 1);

// A card shows the smallest of several similar failures.
function failureCard(like, table) {
  const row = like.reduce((a, b) => (sizeOf(b) < sizeOf(a) ? b : a));
  const [backend, op, verdict] = ["backend", "op", "verdict"].map((name) => row.text(name));
  const detail = (label, name) =>
    row.text(name) && html("p", {}, `${label} `, html("code", {}, row.text(name)));
  const others = { class: "link", click: () => table.show({ backend, op, verdict }, whatBroke(row)) };
  return html("div", { class: "failure" },
    html("p", {}, badge("bad", verdict), " ", html("strong", {}, row.text("case_id")),
      ` on ${backend} `,
      like.length > 1 && html("button", others, `and ${formatCount(like.length - 1)} like it`)),
    html("p", {}, row.text("reason")),
    row.text("excuse") && html("p", {}, `It does not fail the run: ${row.text("excuse")}.`),
    detail("Shrinks to", "shrunk_case"), detail("Dumped in", "dump"),
    row.text("replay") && commandLine(row.text("replay")));
}

function failuresSection({ rows, table }) {
  const batch = 8;
  const failures = rows.filter(hasFailed);
  if (failures.length === 0) return null;
  const causeOf = (row) => [row.text("backend"), row.text("verdict"), row.text("excuse"), whatBroke(row)].join("\n");
  // A rare cause comes first, or hundreds of refused operators would bury one wrong value.
  const causes = [...groupBy(failures, causeOf).values()].map((own) => [...groupBy(own, "op").values()]);
  const isExcused = (cause) => cause[0][0].text("excuse") !== "";
  causes.sort((a, b) => isExcused(a) - isExcused(b) || a.length - b.length);
  const isGrouped = failures.length > batch;
  const groups = isGrouped ? causes.flat() : failures.map((row) => [row]);
  const cards = html("div");
  const addCards = () => {
    const next = groups.slice(cards.children.length, cards.children.length + batch);
    fill(cards, {}, next.map((like) => failureCard(like, table)));
    more.hidden = cards.children.length === groups.length;
  };
  const more = html("button", { click: addCards }, "Show more");
  addCards();
  const note = isGrouped
    ? `${countOf(failures.length, "failure")} of ${countOf(groups.length, "kind")}, each shown by its smallest case.`
    : "Each command repeats its case on the same bits.";
  return section("failures", "Failures", note, cards, more);
}

