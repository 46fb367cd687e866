// @ts-check
// Moves about the timelines, and makes the jump. It follows lanes.js, in one script.
// Text from a file only ever goes to textContent, an attribute's value or a canvas.

/** A view is the stretch that some plots show. They line up at their ends. */
class View {
  /** @type {Plot[]} */
  plots = [];
  span = 0; // in columns
  back = 0; // columns from the end

  get columns() {
    return Math.max(...this.plots.map((plot) => plot.chart.x.length));
  }

  /** @param {number} span @param {number} back */
  show(span, back) {
    this.span = clamp(Math.round(span), Math.min(FEWEST_COLUMNS, this.columns), this.columns);
    this.back = clamp(Math.round(back), 0, this.columns - this.span);
    this.plots.forEach((plot) => plot.draw());
  }

  /** @param {string | undefined} how */
  move(how) {
    const { span, back } = this;
    if (how === "earlier") this.show(span, back + span / 2);
    if (how === "later") this.show(span, back - span / 2);
    if (how === "in") this.show(span / 2, back + span / 4);
    if (how === "out") this.show(span * 2, back - span / 2);
    if (how === "all") this.show(this.columns, 0);
  }

  /** Zooms in on the marks, and puts each plot's cursor on its own. */
  jump() {
    const marked = this.plots.filter((plot) => plot.chart.mark >= 0);
    if (marked.length === 0) return;
    const backs = marked.map((plot) => plot.chart.x.length - plot.chart.mark);
    const [least, most] = [Math.min(...backs), Math.max(...backs)];
    const span = Math.max(marked[0].width / 14, most - least + FEWEST_COLUMNS);
    this.show(span, (least + most - span) / 2);
    marked.forEach((plot) => plot.select(plot.chart.mark));
  }
}

/** A plot is one chart on the page. */
class Plot {
  cursor = 0;

  /** @param {Chart} chart @param {Element} figure @param {View} view */
  constructor(chart, figure, view) {
    this.chart = chart;
    this.view = view;
    this.box = /** @type {HTMLElement} */ (figure.querySelector(".plot"));
    this.canvas = /** @type {HTMLCanvasElement} */ (figure.querySelector("canvas"));
    this.bar = /** @type {HTMLElement} */ (figure.querySelector(".cursor"));
    this.details = /** @type {HTMLElement} */ (figure.querySelector(".details"));
    this.box.ariaValueMin = String(chart.x[0]);
    this.box.ariaValueMax = String(chart.x.at(-1));

    /** @param {PointerEvent} event */
    const point = (event) => {
      const x = event.clientX - this.box.getBoundingClientRect().left - GUTTER;
      if (x >= 0) this.select(this.first + Math.min(Math.floor(x / this.cell), view.span - 1));
    };
    this.box.addEventListener("pointermove", point);
    this.box.addEventListener("pointerdown", point);
    this.box.addEventListener("keydown", (event) => this.press(event));
  }

  get width() { return Math.max(1, this.box.clientWidth - GUTTER); }
  get cell() { return this.width / this.view.span; }
  get first() { return this.chart.x.length - this.view.back - this.view.span; }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { view, cursor } = this;
    const last = this.chart.x.length - 1;
    const to = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, PageUp: cursor - view.span, PageDown: cursor + view.span, Home: 0, End: last }[event.key];
    const zoom = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
    if (to === undefined && zoom === undefined) return;
    event.preventDefault();
    const column = clamp(to ?? cursor, 0, last);
    if (zoom || column < this.first || column >= this.first + view.span) {
      const span = Math.max(FEWEST_COLUMNS, view.span * (zoom ?? 1));
      view.show(span, last - column - span / 2);
    }
    this.select(column);
  }

  /** Puts the cursor on a column, and says what happened there. @param {number} wanted */
  select(wanted) {
    const { unit, x, each, end, lanes, mark, label } = this.chart;
    const column = (this.cursor = clamp(wanted, 0, x.length - 1));
    const parts = column === mark ? ["▶ " + label] : [];
    const arrived = [];
    for (const lane of lanes) {
      const value = lane.values[column];
      const text = lane.texts?.[lane.text?.[column] ?? -1];
      if (value < 0 && lane.label) parts.push(lane.label + " absent");
      else if (text) parts.push(`${lane.label} ${text}`);
      else if (value > 0 && ARRIVALS.includes(lane.kind)) arrived.push(value > 1 ? `${lane.say} (×${value})` : lane.say);
      else if (value > 0 || lane.kind === "note") parts.push(lane.say.replace("#", String(value)));
    }
    if (arrived.length > 0) parts.push(`input from ${arrived.length > 1 ? "seats" : "seat"} ${arrived.join(", ")}`);
    const where = each > 1 ? `${unit}s ${x[column]} to ${Math.min(x[column] + each, end)}` : `${unit} ${x[column]}`;
    this.details.textContent = this.box.ariaValueText = `${where}: ${parts.join(" · ")}`;
    this.box.ariaValueNow = String(x[column]);
    this.placeCursor();
  }

  placeCursor() {
    const at = this.cursor - this.first;
    this.bar.hidden = at < 0 || at >= this.view.span;
    this.bar.style.left = GUTTER + at * this.cell + "px";
    this.bar.style.width = this.cell + "px";
  }

  draw() {
    const lanes = this.chart.lanes.filter((lane) => lane.kind !== "note");
    const bottom = lanes.reduce((y, lane) => y + (lane.label ? heightOf(lane) + GAP : 0), TOP);
    const [width, first, cell] = [this.width, this.first, this.cell];
    this.canvas.width = (width + GUTTER) * devicePixelRatio;
    this.canvas.height = (bottom + AXIS) * devicePixelRatio;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";

    let y = TOP - GAP;
    for (const lane of lanes) {
      const height = heightOf(lane);
      if (lane.label) {
        y += height + GAP;
        pen.fillStyle = colour("lane");
        pen.fillRect(GUTTER, y - height, width, height);
        pen.fillStyle = colour("dim");
        pen.fillText(lane.label, 0, y - height / 2 - (height > 12 ? 6 : 0));
        if (height > 12) pen.fillText("0 to " + peaks.get(lane.kind), 0, y - height / 2 + 7, GUTTER - 4);
      }
      drawLane(pen, lane, { first, span: this.view.span, cell, y, height });
    }
    this.drawAxis(pen, bottom);
    this.placeCursor();
  }

  /** Draws the numbers below the lanes, and the mark across them. @param {CanvasRenderingContext2D} pen @param {number} bottom */
  drawAxis(pen, bottom) {
    const { unit, x, mark, label } = this.chart;
    const { first, cell, width } = this;
    const end = first + this.view.span;
    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((n) => n * cell >= 56) ?? 1000;
    pen.fillStyle = colour("dim");
    pen.fillText(unit, 0, bottom + AXIS / 2);
    for (let i = Math.max(0, first); i < end; i++) {
      const left = GUTTER + (i - first) * cell;
      if ((this.chart.each > 1 ? i : x[i]) % every === 0 && left + pen.measureText(String(x[i])).width + 3 < GUTTER + width) {
        pen.fillRect(left, bottom - GAP, 1, AXIS - 2);
        pen.fillText(String(x[i]), left + 3, bottom + AXIS / 2);
      }
    }
    if (mark < Math.max(0, first) || mark >= end) return;
    const left = GUTTER + (mark - first) * cell;
    pen.fillStyle = pen.strokeStyle = colour("bad");
    pen.lineWidth = 1.5;
    pen.strokeRect(left, TOP - 2, cell, bottom - TOP + 1);
    pen.font = "bold 11px system-ui, sans-serif";
    const [middle, room] = [left + cell / 2, pen.measureText(label).width + 8];
    pen.fillText(label, middle > room ? middle - room : middle + 8, 6);
    pen.textAlign = "center";
    pen.fillText("▼", middle, 6);
  }
}

// The peers share a view. Each log has one of its own, since logs need not end together.
const peers = new View();
const plots = [...document.querySelectorAll("figure")].map((figure, i) => {
  const plot = new Plot(charts[i], figure, charts[i].unit === "tick" ? peers : new View());
  plot.view.plots.push(plot);
  return plot;
});
const views = new Set(plots.map((plot) => plot.view));
views.forEach((view) => view.show(view === peers ? view.plots[0].width / 4 : view.columns, 0));
plots.forEach((plot) => plot.select(plot.chart.x.length - 1));

const redraw = () => views.forEach((view) => view.show(view.span, view.back));
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
for (const button of document.querySelectorAll("button")) {
  if (button.dataset.move) button.addEventListener("click", () => views.forEach((view) => view.move(button.dataset.move)));
}

document.getElementById("jump")?.addEventListener("click", () => {
  views.forEach((view) => view.jump());
  const plot = plots.find((plot) => plot.chart.mark >= 0)?.box;
  const row = document.querySelector("#states tr.focus") ?? document.querySelector("#states tr.differs");
  const target = row ?? plot ?? document.querySelector("#inputs .marked");
  if (!(target instanceof HTMLElement)) return;
  target.closest("details")?.setAttribute("open", "");
  document.querySelector(".panes")?.scrollIntoView();
  plot?.closest("figure")?.scrollIntoView({ block: "nearest" });
  const { top, bottom } = target.getBoundingClientRect();
  if (top < 110 || bottom > innerHeight - 32) target.scrollIntoView({ block: "center" });
  target.focus({ preventScroll: true });
});
