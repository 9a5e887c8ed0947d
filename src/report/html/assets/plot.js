// The charts share these scales, axes and marks.

// Values past either end are drawn at that end.
function logScale(low, high, from, to) {
  const place = (value) => {
    const share = Math.log(Math.max(value, low) / low) / Math.log(high / low);
    return Math.round(10 * (from + Math.min(share, 1) * (to - from))) / 10;
  };
  return Object.assign(place, { low, high, from, to });
}

// The ticks are the powers of `base` within the scale, thinned to about `count`.
function powerTicks(scale, base, count, format) {
  const exponent = (value) => Math.log(value) / Math.log(base);
  const [first, last] = [Math.ceil(exponent(scale.low) - 1e-9), exponent(scale.high) + 1e-9];
  const step = Math.max(1, Math.ceil((last - first) / count));
  const ticks = [];
  for (let power = first; power <= last; power += step) {
    ticks.push({ at: scale(base ** power), label: format(base ** power) });
  }
  return ticks;
}

// The scale has 1 in its middle. It holds the ratios only up to `limit` times either way, since
// one wild ratio must not flatten the rest.
function ratioScale(ratios, limit, from, to) {
  const furthest = most(ratios.filter(isPositive).map((ratio) => Math.max(ratio, 1 / ratio)));
  const reach = [1.1, 1.25, 1.5, 2, 4, 9, 25].find((end) => end >= Math.min(furthest, limit));
  const scale = logScale(1 / reach, reach, from, to);
  scale.ticks = [-1, -0.5, 0, 0.5, 1].map((power) => {
    const value = Number((reach ** power).toPrecision(reach < 2 ? 3 : 2));
    const past = furthest > reach ? ({ "-1": "\u2264", 1: "\u2265" }[power] ?? "") : "";
    return { at: scale(value), label: `${past}${value}\u00D7`, isUnity: power === 0 };
  });
  return scale;
}

const tickClass = (tick) => (tick.isUnity ? "unity" : "grid");

const xAxis = (ticks, top, bottom) => ticks.map((tick) => [
  svg("line", { class: tickClass(tick), x1: tick.at, x2: tick.at, y1: top, y2: bottom }),
  svg("text", { x: tick.at, y: bottom + 14, "text-anchor": "middle" }, tick.label),
]);

const yAxis = (ticks, left, right) => ticks.map((tick) => [
  svg("line", { class: tickClass(tick), x1: left, x2: right, y1: tick.at, y2: tick.at }),
  svg("text", { x: left - 5, y: tick.at + 4, "text-anchor": "end" }, tick.label),
]);

const chart = (width, height, label, ...children) =>
  svg("svg", { width, height, role: "img", "aria-label": label }, children);

// Where points would hide each other, only the first is kept.
const thinOut = (points) =>
  [...groupBy(points, ({ x, y }) => Math.round(x / 3) * 4096 + Math.round(y / 3)).values()]
    .map((pile) => pile[0]);

const seriesStyle = (index) => `--tone: var(--series${index % 8})`;

const legend = (names) =>
  names.map((name, index) => html("span", { class: "key", style: seriesStyle(index) }, name));

