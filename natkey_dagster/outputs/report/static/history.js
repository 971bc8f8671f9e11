// A table's states, rebuilt from the deltas that deltas.py writes, and what differs between two.

const NO_TABLE = { columns: [], header: [], rows: [], names: [], key: { columns: [] } };
const DAY = 86400;

const day = (seconds) => new Date(1000 * seconds).toISOString().slice(0, 10);
const minute = (seconds) => new Date(1000 * seconds).toISOString().slice(0, 16).replace("T", " ");

// A cell is its text, or [text, number, unit]. The text has a line feed where a line ends.
const linesOf = (cell = "") => (Array.isArray(cell) ? cell[0] : cell);
const textOf = (cell) => linesOf(cell).replaceAll("\n", " ");
const isTotal = (row) => typeof row.id === "string";
const columnName = (state, column) => textOf(state.names[column]) || `column ${state.columns.indexOf(column)}`;

function rowName(state, row) {
  const texts = (columns) => columns.map((column) => textOf(row.cells[column])).filter(Boolean);
  return [...new Set(texts(state.key.columns))].join(" + ") || texts(state.columns)[0] || "(empty row)";
}

/** A state has its `columns` as ids, and rows with an `id` and `cells` by column id. */
function statesOf(deltas) {
  const rows = new Map();
  const expand = (runs, old) => runs.flatMap((run) => (Array.isArray(run) ? old.slice(...run) : run));
  let [state, order] = [NO_TABLE, []];
  return deltas.map(({ comment, revertedBy, isRemoval, edited, ...delta }) => {
    const columns = delta.columns ? expand(delta.columns, state.columns) : state.columns;
    if (delta.order) order = expand(delta.order, order);
    for (const [id, changed] of delta.cells ?? []) {
      const cells = rows.get(id)?.cells.slice() ?? [];
      for (const position in changed) cells[columns[position]] = changed[position];
      rows.set(id, { id, cells });
    }
    const header = Array.from({ length: delta.depth ?? state.header.length }, (_, at) => rows.get(`header${at}`));
    const body = delta.order || delta.cells ? order.map((id) => rows.get(id)) : state.rows;
    const [names, key] = [rows.get("names").cells, delta.key ?? state.key];
    return (state = { columns, header, rows: body, names, key, comment, revertedBy, isRemoval, edited });
  });
}

/** The steps are its versions and its removals, oldest first. */
class TableHistory {
  #pieces = new Map();

  constructor(id, { steps, opening, shown, starts, end }) {
    Object.assign(this, { id, shown, starts, end, opening: statesOf(opening)[0] });
    let version = 0;
    this.steps = steps.map(([time, revision, rows, kind], index) => {
      if (rows !== null) version += 1;
      return { index, time, revision, rows, kind, version, isNoise: kind.startsWith("revert") };
    });
    this.versions = version;
  }

  async state(index) {
    if (index < 0) return NO_TABLE;
    if (!this.starts.length) return this.opening;
    const number = lastUpTo(this.starts, index);
    if (!this.#pieces.has(number)) this.#pieces.set(number, load(`history/${this.id}-${number}`).then(statesOf));
    return (await this.#pieces.get(number))[index - this.starts[number]];
  }

  /** The table before and after a step. */
  async edit(index) {
    const [before, after] = await Promise.all([this.state(index - 1), this.state(index)]);
    return { step: this.steps[index], before: after.edited && !before.isRemoval ? asReadNow(before, after) : before, after };
  }
}

const standing = (state) => (state.isRemoval ? NO_TABLE : state);

/** Pairs of an old and a new item, in the new order. What is gone stays behind its old neighbour. */
function aligned(olds, news, idOf) {
  const [oldById, newIds] = [new Map(olds.map((old) => [idOf(old), old])), new Set(news.map(idOf))];
  const goneAfter = new Map([[null, []]]);
  let last = null;
  for (const old of olds) {
    if (newIds.has(idOf(old))) goneAfter.set((last = idOf(old)), []);
    else goneAfter.get(last).push({ old, item: old, mark: "removed" });
  }
  const kept = news.flatMap((item) => {
    const old = oldById.get(idOf(item));
    return [{ old, item, mark: old === undefined ? "added" : null }, ...(goneAfter.get(idOf(item)) ?? [])];
  });
  return goneAfter.get(null).concat(kept);
}

/** The state before an edit, without what differs only because another reader read it. */
function asReadNow(before, after) {
  const edited = new Set(after.edited);
  const rows = aligned(before.rows, after.rows, (row) => row.id).map(({ old, item, mark }) =>
    edited.has(item.id) ? old : mark !== "removed" && item,
  );
  return { ...after, rows: rows.filter(Boolean) };
}

/** Both states as one grid. A table that comes or goes has its rows marked, and not its columns. */
function compared(before, after) {
  const [old, now] = [standing(before), standing(after)];
  const state = now === NO_TABLE ? old : now;
  const earlier = old === NO_TABLE ? state : old;
  return {
    state,
    earlier,
    columns: aligned(earlier.columns, state.columns, (id) => id),
    header: state.header.map((item, at) => ({ item, old: earlier.header[at] })),
    rows: aligned(old.rows, now.rows, (row) => row.id),
  };
}

/** One cell of that grid. */
function cellAt(row, column) {
  if (column.mark === "removed") return { cell: row.old?.cells[column.item], mark: "removed" };
  const cell = row.item.cells[column.item];
  if (column.mark) return { cell: row.mark === "removed" ? "" : cell, mark: "added" };
  const old = row.old?.cells[column.item];
  const isChanged = row.old && old !== cell && textOf(old) !== textOf(cell);
  return isChanged ? { cell, old, mark: "changed" } : { cell };
}

function* changesOfRow({ state, earlier, columns }, row) {
  if (row.mark) {
    yield { kind: `row ${row.mark}`, row: row.item, name: rowName(row.mark === "added" ? state : earlier, row.item) };
  } else if (row.old !== row.item) {
    const name = rowName(state, row.item);
    for (const column of columns) {
      const { cell, old, mark } = cellAt(row, column);
      if (mark !== "changed" && !(mark === "added" && textOf(cell))) continue;
      const id = column.item;
      yield { kind: "cell changed", row: row.item, name, column: id, header: columnName(state, id), old, cell };
    }
  }
}

function* changesOf(grid) {
  const { state, earlier } = grid;
  for (const { item: column, mark } of grid.columns) {
    const [old, cell] = [earlier.names[column], state.names[column]];
    if (mark) yield { kind: `column ${mark}`, column, header: columnName(mark === "added" ? state : earlier, column) };
    else if (old !== cell) yield { kind: "column renamed", column, old, cell };
  }
  for (const row of grid.rows) yield* changesOfRow(grid, row);
}
