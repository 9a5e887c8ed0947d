// This file decides which cases a line may join: those that differ in one size and nothing else.

const LINE_COLUMNS = ["dtype", "other_dtype", "layout", "other_layout", "cache"];

// A scalar with a dtype, as in weight=0.3:fp16, is data. Any other argument may choose the work.
const argumentsOf = (row) => row.text("scalars").split(" ").filter((text) => !/:[a-z]/.test(text));

// `values` has the sizes of both shapes, and then the items of the arguments. Cases of one `form`
// have values that match by position.
function describeCase(row) {
  const shapes = ["shape", "other_shape"].map((name) => row.text(name).split("x"));
  const items = argumentsOf(row).map((text) => text.split(/[=:]/));
  const form = [LINE_COLUMNS.map((name) => row.text(name)), [...shapes, ...items].map((list) => list.length)];
  return { row, form: form.join(), axes: shapes.flat().length, values: [shapes, items].flat(2) };
}

// A point stands for the rows in one half octave of size.
const halfOctave = (size) => Math.round(2 * Math.log2(size));

// One size may stand in several places, as K does in both matrices. The size that is free to
// change along a line is the one that leaves the fewest lines.
function linesOfOneForm(cases) {
  const [{ axes, values }] = cases;
  const places = values.map((_, place) => cases.map((one) => one.values[place]).join());
  const linesAlong = (free) => {
    const fixedOf = (one) => one.values.filter((_, place) => places[place] !== free).join();
    const pointOf = (one) => halfOctave(one.values[places.indexOf(free)]);
    return [...groupBy(cases, fixedOf).values()].map((line) => [...groupBy(line, pointOf).values()]);
  };
  return [...new Set(places.slice(0, axes))].map(linesAlong)
    .reduce((fewest, lines) => (lines.length < fewest.length ? lines : fewest));
}

// The rows are those of one operator on one backend. A line has two points or more, and each point
// is a list of rows.
const linesOf = (rows) =>
  [...groupBy(rows.map(describeCase), ({ form }) => form).values()].flatMap(linesOfOneForm)
    .filter((line) => line.length > 1).map((line) => line.map((point) => point.map(({ row }) => row)));
