// Draws the map with BokehJS. Titles and labels reach the page as text: on the canvas, or as text nodes.
"use strict";

const MOST_LISTED = 200;
const MOST_TITLES = 60;
const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
const colourOf = (group) => `hsl(${Math.round((group * 137.5) % 360)}, 55%, ${isDark ? 62 : 46}%)`;
const themed = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();
const noteAddress = (id) => `/notes/${encodeURIComponent(id)}`;
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// What is in view, and the chosen group, are kept after the address's #, so that Back returns to them.
const saved = new URLSearchParams(location.hash.slice(1));
function save(name, value) {
  if (value === null) saved.delete(name);
  else saved.set(name, value);
  history.replaceState(null, "", `${location.pathname}${location.search}#${saved}`);
}

class NoteMap {
  constructor(holder, { points, groups, hits }) {
    Object.assign(this, { holder, points, groups });
    this.everyRow = points.id.map((_, row) => row);
    const rowOf = new Map(points.id.map((id, row) => [id, row]));
    this.hits = hits.filter((id) => rowOf.has(id)).map((id) => rowOf.get(id));
    this.x = new Bokeh.Range1d();
    this.y = new Bokeh.Range1d();
    this.labels = new Bokeh.ColumnDataSource({ data: { x: [], y: [], text: [] } });
    const view = saved.get("view")?.split(",").map(Number);
    if (view?.length === 3 && view.every(Number.isFinite) && view[2] > 0) this.look(...view);
    else this.fit(this.everyRow);
  }

  source(rows) {
    const column = (name) => rows.map((row) => this.points[name][row]);
    const data = { id: column("id"), title: column("title"), x: column("x"), y: column("y") };
    return new Bokeh.ColumnDataSource({ data: { ...data, colour: column("group").map(colourOf) } });
  }

  async draw() {
    const plot = Bokeh.Plotting.figure({
      x_range: this.x, y_range: this.y, x_axis_type: null, y_axis_type: null, sizing_mode: "stretch_both",
      tools: [], toolbar_location: null, min_border: 0, outline_line_color: null, context_menu: null,
      background_fill_color: themed("--panel"), border_fill_color: themed("--panel"), lod_threshold: 5000, lod_factor: 5,
    });
    const at = { x: { field: "x" }, y: { field: "y" }, fill_color: { field: "colour" } };
    const size = this.everyRow.length > 5000 ? 4 : this.everyRow.length > 300 ? 7 : 12;
    const dots = [plot.scatter({ ...at, source: this.source(this.everyRow), size, line_color: null, fill_alpha: this.hits.length ? 0.25 : 0.8 })];
    plot.text({
      x: at.x, y: at.y, text: { field: "text" }, source: this.labels, text_align: "center", text_baseline: "middle",
      text_font_size: "11px", text_line_height: 1, text_font: "system-ui, sans-serif", text_color: themed("--text"),
      background_fill_color: themed("--panel"), background_fill_alpha: 0.6, padding: 2, border_radius: 3,
    });
    dots.push(plot.scatter({ ...at, source: this.source(this.hits), size: Math.max(size, 9), fill_color: "#f5b301", line_color: themed("--text") }));
    const [zoom, pan] = [new Bokeh.WheelZoomTool(), new Bokeh.PanTool()];
    const onTap = { execute: (_, { source }) => this.open(source) };
    const tap = new Bokeh.TapTool({ renderers: dots, behavior: "inspect", callback: onTap });
    plot.add_tools(zoom, pan, tap, new Bokeh.HoverTool({ renderers: dots.slice(0, 1), tooltips: "@title", limit: 3 }));
    Object.assign(plot.toolbar, { active_scroll: zoom, active_drag: pan });
    let timer;
    const moved = () => (clearTimeout(timer), (timer = setTimeout(() => this.settle(), 150)));
    for (const range of [this.x, this.y]) range.change.connect(moved);
    await Bokeh.Plotting.show(plot, this.holder);
    this.placeLabels();
  }

  open(source) {
    const [row] = source.inspected.indices;
    if (row !== undefined) location.assign(noteAddress(source.data.id[row]));
  }

  get view() {
    return [(this.x.start + this.x.end) / 2, (this.y.start + this.y.end) / 2, this.x.end - this.x.start];
  }

  look(x, y, width) {
    const height = (width * this.holder.clientHeight) / this.holder.clientWidth;
    this.x.setv({ start: x - width / 2, end: x + width / 2 });
    this.y.setv({ start: y - height / 2, end: y + height / 2 });
  }

  fit(rows) {
    const extent = (values) => rows.reduce(([low, high], row) => [Math.min(low, values[row]), Math.max(high, values[row])], [Infinity, -Infinity]);
    const [[left, right], [bottom, top]] = [extent(this.points.x), extent(this.points.y)];
    const width = Math.max(right - left, ((top - bottom) * this.holder.clientWidth) / this.holder.clientHeight);
    this.look((left + right) / 2, (bottom + top) / 2, width * 1.12 || 1);
  }

  settle() {
    save("view", this.view.map((number) => number.toPrecision(5)).join(","));
    this.placeLabels();
  }

  // The largest groups are labelled first, then the notes if few are in view. A label that would cover another is left out.
  placeLabels() {
    const { points, x: across, y: up } = this;
    const isInView = (x, y) => across.start < x && x < across.end && up.start < y && y < up.end;
    const visible = this.everyRow.filter((row) => isInView(points.x[row], points.y[row]));
    const pixels = this.holder.clientWidth / this.view[2];
    const short = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
    const placed = [];
    const place = (x, y, lines) => {
      const label = { x, y, text: lines.join("\n"), width: Math.max(...lines.map((line) => line.length)) * 6.5, height: lines.length * 14 };
      const covers = (other) =>
        Math.abs(other.y - y) * pixels * 2 < other.height + label.height && Math.abs(other.x - x) * pixels * 2 < other.width + label.width;
      return isInView(x, y) && !placed.some(covers) && placed.push(label);
    };
    const groups = [...this.groups].sort((a, b) => b.count - a.count);
    const words = (group, count) => group.label.split(", ").slice(0, count).map((word) => short(word, 16));
    // Every group gets one word of its label, and then more where there is room.
    for (const group of groups) place(group.x, group.y, words(group, 1));
    for (const group of groups) {
      const at = placed.findIndex((label) => label.x === group.x && label.y === group.y);
      if (at < 0) continue;
      const [shortest] = placed.splice(at, 1);
      if (![3, 2].some((count) => place(group.x, group.y, words(group, count)))) placed.push(shortest);
    }
    if (visible.length <= MOST_TITLES) for (const row of visible) place(points.x[row], points.y[row] - 16 / pixels, [short(points.title[row], 32)]);
    this.labels.data = Object.fromEntries(["x", "y", "text"].map((name) => [name, placed.map((label) => label[name])]));
  }

  list(title, rows) {
    const section = document.getElementById("map-notes");
    const item = (row) => element("li", {}, element("a", { href: noteAddress(this.points.id[row]), dir: "auto" }, this.points.title[row]));
    section.hidden = !rows.length;
    section.querySelector("h2").textContent = rows.length > MOST_LISTED ? `${title} (the first ${MOST_LISTED})` : title;
    section.querySelector("ul").replaceChildren(...rows.slice(0, MOST_LISTED).map(item));
  }

  rowsOf(group) {
    return this.everyRow.filter((row) => this.points.group[row] === group.id);
  }

  choose(group) {
    save("group", group?.id ?? null);
    this.fit(group ? this.rowsOf(group) : this.everyRow);
    this.list(group?.label ?? "Hits", group ? this.rowsOf(group) : this.hits);
    if (group) document.querySelector("#map-notes h2").focus();
  }

  offerControls() {
    const zoom = (factor) => this.look(this.view[0], this.view[1], this.view[2] * factor);
    for (const button of document.querySelectorAll("[data-zoom]")) {
      button.onclick = () => (button.dataset.zoom === "all" ? this.choose(null) : zoom(Number(button.dataset.zoom)));
    }
    this.holder.onkeydown = (event) => {
      const [x, y, width] = this.view;
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      const factor = { "+": 0.6, "=": 0.6, "-": 1.6 }[event.key];
      if (event.altKey || event.ctrlKey || event.metaKey || !(step || factor)) return;
      event.preventDefault();
      if (step) this.look(x + (step[0] * width) / 8, y + (step[1] * width) / 8, width);
      else zoom(factor);
    };
    addEventListener("resize", () => this.look(...this.view));
    const entry = (group) => {
      const dot = element("span", { className: "dot" });
      dot.style.background = colourOf(group.id);
      const count = element("small", {}, group.count.toLocaleString("en"));
      return element("li", {}, element("button", { type: "button", onclick: () => this.choose(group) }, dot, group.label, count));
    };
    document.getElementById("map-groups").replaceChildren(...[...this.groups].sort((a, b) => b.count - a.count).map(entry));
    const chosen = this.groups.find((group) => String(group.id) === saved.get("group"));
    this.list(chosen?.label ?? "Hits", chosen ? this.rowsOf(chosen) : this.hits);
  }
}

async function showMap() {
  const status = document.getElementById("map-status");
  const data = await request(`/map/points${location.search}`);
  if (data.error || !data.points.id.length) {
    document.querySelector(".map").hidden = true;
    status.className = `message ${data.error ? "error" : "note"}`;
    status.textContent = data.error ?? [location.search ? "No note passes the filters." : "There are no notes yet.", ...data.notices].join(" ");
    return;
  }
  Bokeh.set_log_level("error");
  const map = (window.noteMap = new NoteMap(document.getElementById("plot"), data));
  map.offerControls();
  await map.draw();
  const lit = data.by_meaning ? `No note has these words, so the ${map.hits.length} nearest in meaning are lit.` : `The best ${counted(map.hits.length, "hit")}, lit.`;
  const sentences = [`${counted(map.everyRow.length, "note")} in ${counted(data.groups.length, "group")}.`];
  sentences.push(new URLSearchParams(location.search).get("q") ? lit : "Scroll to zoom, drag to move, and click a dot to read its note.");
  status.textContent = [...sentences, ...data.notices].join(" ");
}

showMap();
