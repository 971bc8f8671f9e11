// Values over time: a table's number of rows, which is also its slider, and a cell's number.

const scale = (low, high, from, to) => (value) => from + ((to - from) * (value - low)) / (high - low || 1);

/** A path through points of {time, value}. Each holds until the next; a null value is a gap. */
function stairs(points, x, y, end, floor = null) {
  const rise = (point) => (floor === null ? `M${x(point.time)} ` : `M${x(point.time)} ${floor}V`);
  const steps = points.map((point, at) => {
    if (point.value === null) return "";
    const start = (points[at - 1]?.value ?? null) === null ? rise(point) : "V";
    const fall = floor !== null && (points[at + 1]?.value ?? null) === null ? `V${floor}` : "";
    return `${start}${y(point.value)}H${x(points[at + 1]?.time ?? end)}${fall}`;
  });
  return steps.join("");
}

/** Round values from `low` to `high`, about `count` of them. */
function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step || 0);
}

/** The first and the last day, and the years that fit between them. */
function timeAxis(start, end, width, place = {}) {
  const x = scale(start, end, 0, 100);
  const label = (time, text, anchor) => svg("text", { x: `${x(time)}%`, y: 12, "text-anchor": anchor }, text);
  const [first, last] = [start, end].map((time) => Number(day(time).slice(0, 4)));
  const years = last > first ? ticks(first, last, Math.min(last - first, width / 70)) : [];
  const starts = years.map((year) => [Date.UTC(year) / 1000, year]);
  const fitting = starts.filter(([time]) => (Math.min(x(time), 100 - x(time)) * width) / 100 > 95);
  const ends = [label(start, day(start), "start"), label(end, day(end), "end")];
  const middles = fitting.map(([time, year]) => label(time, year, "middle"));
  return svg("svg", { class: "axis", "aria-hidden": true, ...place }, ends, middles);
}

class Timeline {
  static WIDTH = 1000;

  /** `choose` is called with the step that the reader points at or moves to. */
  constructor(element, history, choose) {
    Object.assign(this, { element, history });
    const { steps, end } = history;
    this.x = (time) => Math.round(scale(steps[0].time, end, 0, Timeline.WIDTH)(time));
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      if (event.pointerType !== "touch") choose(this.#pointedAt(event));
    };
    element.onpointermove = (event) => element.hasPointerCapture(event.pointerId) && choose(this.#pointedAt(event));
    element.onpointerup = (event) => choose(this.#pointedAt(event));
    element.onkeydown = (event) => {
      const moves = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
      const move = { ...moves, Home: -Infinity, End: Infinity }[event.key];
      if (!move || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose(this.neighbour(move));
    };
  }

  /** The step so many places from the cursor, among those that are drawn. */
  neighbour(move) {
    const at = lastUpTo(this.steps.map((step) => step.index), this.index);
    const isBetween = this.steps[at]?.index !== this.index;
    return this.steps[clamp(at + move + (isBetween && move < 0), 0, this.steps.length - 1)];
  }

  /** A mark within a few pixels, or else the step that stood at that time. */
  #pointedAt(event) {
    const { left, width } = this.element.getBoundingClientRect();
    const places = this.steps.map((step) => left + scale(this.history.steps[0].time, this.history.end, 0, width)(step.time));
    const at = Math.max(0, lastUpTo(places, event.clientX));
    const ahead = places[at + 1] - event.clientX;
    return this.steps[ahead < Math.min(8, event.clientX - places[at]) ? at + 1 : at];
  }

  draw(steps) {
    this.steps = steps;
    const most = steps.reduce((most, step) => Math.max(most, step.rows), 0);
    const y = (rows) => Math.round(scale(0, most, 44, 4)(rows));
    const points = steps.map(({ time, rows }) => ({ time, value: rows }));
    const marks = ["edit", "revert", "reverted", "schema"].map((kind) => {
      const places = new Set(steps.filter((step) => step.kind === kind).map((step) => this.x(step.time)));
      return svg("path", { class: `mark ${kind}`, d: [...places].map((x) => `M${x} 48v10`).join("") });
    });
    this.cursor = svg("line", { class: "cursor", y1: 0, y2: 60 });
    const area = svg("path", { class: "area", d: stairs(points, this.x, y, this.history.end, 44) });
    const box = { viewBox: `0 0 ${Timeline.WIDTH} 60`, preserveAspectRatio: "none" };
    const axis = timeAxis(this.history.steps[0].time, this.history.end, this.element.clientWidth);
    fill(this.element, svg("svg", box, area, marks, this.cursor), axis);
    return most;
  }

  moveTo(index, time, text) {
    this.index = index;
    for (const name of ["x1", "x2"]) this.cursor.setAttribute(name, clamp(this.x(time), 0, Timeline.WIDTH));
    this.element.ariaValueNow = Math.max(index, 0);
    this.element.ariaValueText = text;
  }
}

/** Points of {time, value, text, isReverted}, as a figure of this width. */
function valuePlot(points, end, width, title) {
  const known = points.filter((point) => point.value !== null);
  const values = known.map((point) => point.value).sort((a, b) => a - b);
  const margin = (values.at(-1) - values[0] || Math.abs(values[0]) || 1) / 8;
  const [low, high] = [values[0] - margin, values.at(-1) + margin];
  const levels = ticks(low, high, 5);
  const step = levels[1] - levels[0];
  const format = step >= 1e5 ? { notation: "compact", maximumSignificantDigits: 6 } : { maximumSignificantDigits: 12 };
  const labels = levels.map((level) => shortened(level.toLocaleString("en", format), 14));
  const left = 14 + 7 * Math.max(...labels.map((label) => label.length));
  const [x, y] = [scale(points[0].time, end, left, width - 6), scale(low, high, 176, 6)];
  const rules = levels.map((level, at) => [
    svg("line", { x1: left, x2: width - 6, y1: y(level), y2: y(level) }),
    svg("text", { x: left - 10, y: y(level) + 4, "text-anchor": "end" }, labels[at]),
  ]);
  const dots = known.map(({ time, value, text, isReverted }) => {
    const attributes = { cx: x(time), cy: y(value), r: 3.5, class: isReverted && "reverted", "data-value": value };
    return svg("circle", attributes, svg("title", {}, `${day(time)}: ${text}`));
  });
  const axis = timeAxis(points[0].time, end, width - left, { x: left, y: 180, width: width - 6 - left });
  const attributes = { class: "plot", viewBox: `0 0 ${width} 200`, role: "img", "aria-label": title };
  return svg("svg", attributes, rules, svg("path", { d: stairs(points, x, y, end) }), dots, axis);
}
