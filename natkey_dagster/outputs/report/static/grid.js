// A window onto the grid that `compared` gives, with spans joined again and changes marked.

const [MOST_ROWS, MOST_COLUMNS, MOST_CELLS] = [500, 100, 10000];
const LONG_CELL = 400;

function windowSize(grid) {
  const columns = clamp(grid.columns.length, 1, MOST_COLUMNS);
  return { columns, rows: Math.min(MOST_ROWS, Math.floor(MOST_CELLS / columns)) };
}

function drawGrid(grid, first, size, label) {
  const columns = grid.columns.slice(first.columns, first.columns + size.columns);
  const rows = grid.rows.slice(first.rows, first.rows + size.rows);
  const [key, keyRow] = [new Set(grid.state.key.columns), grid.state.key.row];
  const lines = rows.map((row) => bodyCells(row, columns));
  const widths = columns.map(() => 0);
  for (const { at, span, cell, old } of lines.flat()) {
    if (span > 1) continue;
    for (const line of `${linesOf(cell)}\n${linesOf(old)}`.split("\n")) widths[at] = Math.max(widths[at], line.length);
  }
  const widthClass = (at) => (widths[at] > 50 ? "prose" : widths[at] > 24 ? "wide" : widths[at] > 14 ? "medium" : "short");
  const faults = keyFaults(grid.state);
  const body = rows.map(({ item, mark }, index) => {
    const cells = lines[index].map((each) => {
      const isKey = each.span === 1 && !isTotal(item) && key.has(each.column);
      const kind = classes(each.mark, isKey && "key", each.span > 1 ? "span" : widthClass(each.at));
      const attributes = { class: kind, colspan: each.span > 1 && each.span, "data-column": each.column };
      return html("td", attributes, cellContent(each, mark));
    });
    const kind = classes(mark, isTotal(item) && "total", faults.get(item), item.id === keyRow && "key-row");
    return html("tr", { class: kind, "data-row": item.id }, cells);
  });
  const header = html("thead", {}, headerRows(grid, columns, key));
  const table = html("table", { role: "grid", dir: "auto", "aria-label": label }, header, html("tbody", {}, body));
  $("td", table)?.setAttribute("tabindex", 0);
  return table;
}

function cellContent({ cell, old, mark, span }, rowMark) {
  const text = (each) => shortened(linesOf(each), span > 1 ? 5 * LONG_CELL : LONG_CELL);
  const tag = { added: "ins", removed: "del" }[rowMark === "removed" ? rowMark : (mark ?? rowMark)];
  let content = tag && text(cell) ? html(tag, {}, text(cell)) : text(cell);
  if (mark === "changed") content = oldAndNew(linesOf(old), linesOf(cell), " ");
  return span > 1 ? html("div", {}, content) : content;
}

/** Long texts are shown from shortly before they differ. */
function oldAndNew(old, now, separator) {
  let same = 0;
  while (same < old.length && old[same] === now[same]) same += 1;
  const start = same > LONG_CELL / 2 && Math.max(old.length, now.length) > LONG_CELL ? same - 60 : 0;
  const part = (text) => shortened(start ? `…${text.slice(start).toWellFormed()}` : text, LONG_CELL);
  return [html("del", {}, part(old)), separator, html("ins", {}, part(now))];
}

/** The grid does not say which cells were one. Equal neighbours were, if chance can hardly explain them. */
function bodyCells(row, columns) {
  const cells = [];
  const all = columns.map((column, at) => ({ ...cellAt(row, column), column: column.item, at, span: 1 }));
  const isBanner = all.every(({ cell }) => cell === all[0].cell);
  for (const each of all) {
    const [last, text] = [cells.at(-1), linesOf(each.cell)];
    const repeats = last && linesOf(last.cell) === text && (last.mark === "changed") === (each.mark === "changed");
    const isSpanning = text.length > 40 || ((isBanner || isTotal(row.item)) && /\p{L}{2}/u.test(text));
    if (repeats && isSpanning && last.old === each.old) last.span += 1;
    else cells.push(each);
  }
  return cells;
}

function headerRows({ header, state }, columns, key) {
  const cells = header.map((row) => columns.map((column) => cellAt(row, column)));
  const text = (row, at) => cells[row]?.[at] && linesOf(cells[row][at].cell);
  const covered = cells.map(() => []);
  return cells.map((line, row) => {
    const headings = [];
    line.forEach((each, at) => {
      if (covered[row][at]) return;
      const own = text(row, at);
      const isSibling = (next) => !covered[row][next] && (!row || text(row - 1, next) === text(row - 1, at));
      let [width, height] = [1, 0];
      while (own && text(row, at + width) === own && isSibling(at + width)) width += 1;
      const under = columns.slice(at, at + width);
      for (; under.every((_, step) => text(row + height, at + step) === own); height += 1) {
        under.forEach((_, step) => (covered[row + height][at + step] = true));
      }
      const mark = line.slice(at, at + width).every((other) => other.mark === each.mark) ? each.mark : null;
      const isKey = under.every((column) => key.has(column.item));
      const spans = { colspan: width > 1 && width, rowspan: height > 1 && height };
      const kind = classes(mark, isKey && "key", width > 1 ? "span" : own.length > 30 && "medium");
      headings.push(html("th", { class: kind, ...spans }, cellContent({ ...each, mark, span: width })));
    });
    return html("tr", { class: header[row].item.id === state.key.row && "key-row" }, headings);
  });
}

/** For each row that the key does not identify: "blank" or "repeated", as its key value is. */
function keyFaults({ key, rows }) {
  const valueOf = (row) => key.columns.map((column) => textOf(row.cells[column])).join("\n");
  const groups = [...Map.groupBy(key.columns.length ? rows.filter((row) => !isTotal(row)) : [], valueOf)];
  const faultOf = (value, group) => (value.trim() ? group.length > 1 && "repeated" : "blank");
  return new Map(groups.flatMap(([value, group]) => group.map((row) => [row, faultOf(value, group)])));
}

/** The grid is one stop for Tab. Arrows move in it, and Enter or a click calls `open` with the cell. */
function makeExplorable(box, open) {
  const cellOf = (event) => event.target.closest("td");
  box.onclick = (event) => {
    if (cellOf(event) && getSelection().isCollapsed) open(focusCell(cellOf(event)));
  };
  box.onkeydown = (event) => {
    const cell = cellOf(event);
    if (!cell || event.altKey || event.metaKey) return;
    const { cells, sectionRowIndex, parentElement: body } = cell.parentElement;
    const place = [...cells].slice(0, cell.cellIndex).reduce((sum, each) => sum + each.colSpan, 0);
    const down = (rows) => {
      let end = 0;
      const row = body.rows[clamp(sectionRowIndex + rows, 0, body.rows.length - 1)];
      return [...row.cells].find((each) => (end += each.colSpan) > place);
    };
    const right = cell.matches(":dir(rtl)") ? -1 : 1;
    const moves = {
      ArrowDown: () => down(1),
      ArrowUp: () => down(-1),
      PageDown: () => down(10),
      PageUp: () => down(-10),
      ArrowRight: () => cells[cell.cellIndex + right],
      ArrowLeft: () => cells[cell.cellIndex - right],
      Home: () => cells[0],
      End: () => cells[cells.length - 1],
    };
    if (event.key === "Enter" || event.key === " ") open(cell);
    else if (event.key in moves) focusCell(moves[event.key]() ?? cell);
    else return;
    event.preventDefault();
  };
}

function focusCell(cell) {
  $("td[tabindex]", cell.closest("table")).removeAttribute("tabindex");
  cell.tabIndex = 0;
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  return cell;
}

/** They stay in sight while the grid scrolls, if they leave room for the rest. */
function pinHeaderAndKey(box, isKeyOneColumn) {
  const share = (size, room) => (size < 0.45 * room ? size : 0);
  const height = share($("thead", box).offsetHeight, box.clientHeight);
  const width = isKeyOneColumn ? share($("td.key", box)?.offsetWidth ?? 0, box.clientWidth) : 0;
  box.classList.toggle("pinned-header", height > 0);
  box.classList.toggle("pinned-key", width > 0);
  box.style.scrollPadding = `${height}px ${width}px 0`;
}

/** Scrolls the box, and not the page, if the cell is out of its sight. */
function scrollToCell(box, cell) {
  const [outer, inner] = [box.getBoundingClientRect(), cell.getBoundingClientRect()];
  const [header, key] = [box.style.scrollPaddingTop, box.style.scrollPaddingLeft].map(parseFloat);
  if (inner.top < outer.top + header || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - Math.max(header, outer.height / 3);
  }
  if (inner.left < outer.left + key || inner.right > outer.right) {
    box.scrollLeft += inner.left - outer.left - Math.max(key, (outer.width - inner.width) / 2);
  }
}
