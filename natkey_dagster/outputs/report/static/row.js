// The dialog with one row's whole history, and a plot of each of its numbers.

/** The edits that touched the row, oldest first, each with the row as it left it. */
async function rowEvents(history, id) {
  const [events, edits] = [[], await Promise.all(history.steps.map(({ index }) => history.edit(index)))];
  for (const edit of edits) {
    const [old, row] = [edit.before, edit.after].map((state) => standing(state).rows.find((each) => String(each.id) === id));
    if (row !== old || (row && edit.before.columns !== edit.after.columns)) {
      const alone = (state, only) => (only ? { ...state, rows: [only] } : NO_TABLE);
      const grid = compared(alone(edit.before, old), alone(edit.after, row));
      const changes = [...changesOfRow(grid, grid.rows[0])];
      const lost = grid.columns.filter((column) => column.mark === "removed" && textOf(old.cells[column.item]));
      changes.push(...lost.map(({ item }) => ({ kind: "column removed", column: item, header: columnName(edit.before, item) })));
      if (changes.length) events.push({ ...edit, row, changes });
    } else if (row && !events.length) {
      events.push({ ...edit, row, changes: [] }); // Only the newer reader found it.
    }
  }
  return events;
}

const cellAfter = ({ row, after }, column) => (after.columns.includes(column) ? row?.cells[column] : undefined);

/** Numbers in another unit than the commonest cannot share its axis, and are gaps. */
function plotOf(events, column, history, width, name) {
  const cells = events.map((event) => cellAfter(event, column));
  const byUnit = [...Map.groupBy(cells.filter(Array.isArray), (cell) => cell[2] ?? "")];
  if (!byUnit.length) return null;
  const [unit, same] = byUnit.reduce((best, each) => (each[1].length >= best[1].length ? each : best));
  const points = events.map(({ step }, at) => {
    const value = same.includes(cells[at]) ? cells[at][1] : null;
    return { time: step.time, value, text: textOf(cells[at]), isReverted: step.kind === "reverted" };
  });
  const title = `${shortened(name, 80)}${unit && !name.includes(unit) ? ` (${unit})` : ""} over time`;
  const others = points.filter((point) => point.value === null && point.text).length;
  const notes = [
    points.some((point) => point.isReverted && point.value !== null) && "Red values were reverted.",
    others > 0 && `Gaps stand for ${counted(others, "value")} in another unit or without a number.`,
  ];
  const caption = html("figcaption", {}, html("bdi", {}, title), html("small", {}, notes.filter(Boolean).join(" ")));
  return html("figure", {}, caption, valuePlot(points, history.end, width, title));
}

function eventItem(event, column, link) {
  const { after, before, changes } = event;
  const lines = changes.flatMap((change) => {
    if (change.kind === "row removed") return [[after.isRemoval ? "removed with the table" : changeInWords(change)]];
    if (change.kind !== "row added") return column === null || change.column === column ? [changeInWords(change, false)] : [];
    const added = before.isRemoval ? "came back with the table" : changeInWords(change);
    const value = column !== null && cellAfter(event, column);
    return value ? [added, changeInWords({ kind: "cell changed", header: columnName(after, column), cell: value })] : [added];
  });
  const list = html("ul", { class: "changes" });
  const sizes = { first: 20, more: CHANGES_AT_ONCE, noun: "change" };
  const listed = listInParts(list, lines, (line) => html("li", {}, line), sizes);
  return listed.then(() => html("li", {}, editHeading(event, link(event.step)), list));
}

class RowDialog {
  element = $("dialog");

  constructor() {
    const close = (event) => {
      event.preventDefault();
      this.card.go({ row: null, column: null }, true);
    };
    this.element.oncancel = $(".close", this.element).onclick = close;
    this.element.addEventListener("click", (event) => event.target === this.element && close(event));
    $("select", this.element).onchange = ({ target }) => this.card.go({ column: target.value || null });
    $("input", this.element).onchange = ({ target }) => this.card.hideReverted(target.checked);
  }

  async show(card) {
    const state = (this.state = card?.address);
    const all = card ? await rowEvents(card.history, state.row) : [];
    if (state !== this.state) return;
    if (!all.length) return this.element.close();
    this.card = card;
    if (!this.element.open) this.element.showModal();

    const lasting = all.filter(({ step }) => !step.isNoise);
    const events = state.reverted === "hidden" ? lasting : all;
    const present = all.filter((event) => event.row);
    const shown = present.findLast(({ step }) => step.index <= card.index) ?? present[0];
    const nameOf = ({ after, row }) => rowName(after, row);
    const others = new Set(lasting.filter((event) => event.row).map(nameOf));
    others.delete(nameOf(shown));
    fill($("h2", this.element), shortened(nameOf(shown), 160));
    const names = [...others].slice(-8).map((name) => html("bdi", {}, shortened(name, 80)));
    fill($(".names", this.element), names.length > 0 && ["Also named ", joined(names, " · "), others.size > 8 && " …"]);
    $("input", this.element).checked = state.reverted === "hidden";
    $("input", this.element).parentElement.hidden = lasting.length === all.length;

    const headers = new Map();
    for (const { after } of [shown, ...present.toReversed()]) {
      after.columns.forEach((id, at) => headers.has(id) || headers.set(id, textOf(after.names[id]) || `column ${at}`));
    }
    const column = headers.has(Number(state.column)) ? Number(state.column) : null;
    const options = [...headers].map(([id, name]) => new Option(shortened(name, 60), id, false, id === column));
    fill($("select", this.element), new Option("All columns", ""), options);

    const touches = (change) => column === null || (change.column ?? column) === column;
    const relevant = events.filter(({ changes }) => changes.some(touches));
    const figure = $(".figure", this.element);
    fill(figure, column !== null && plotOf(relevant, column, card.history, figure.clientWidth, headers.get(column)));
    fill($(".count", this.element), `${counted(relevant.length, "edit")}, newest first`);
    fill($(".as-of", this.element), `The row as edited on ${day(shown.step.time)}`);
    const field = (id) => html("li", {}, html("bdi", {}, headers.get(id)), html("span", { dir: "auto" }, linesOf(shown.row.cells[id])));
    const link = (step) => card.linkTo(step, state.row);
    await Promise.all([
      listInParts($(".log", this.element), relevant.toReversed(), (event) => eventItem(event, column, link), {
        first: EDITS_AT_ONCE,
        more: CHANGES_AT_ONCE,
        noun: "edit",
      }),
      listInParts($(".fields", this.element), shown.after.columns, field, { first: 50, more: 500, noun: "column" }),
    ]);
  }
}
