// A state as CSV, guarded against spreadsheet formulas as by tables/inert.py.

const LIKE_A_FORMULA = /^'*(?:[\t\r\n]|\s*[-+=@－＋＝＠])/;
const HARMLESS = /^[-+](?:[0-9]+(?:[.,][0-9]+)*%?)?$/;

function downloadCsv(state, name) {
  const inert = (text) => (LIKE_A_FORMULA.test(text) && !HARMLESS.test(text) ? `'${text}` : text);
  const line = (texts) => `${texts.map((text) => `"${inert(text).replaceAll('"', '""')}"`).join(",")}\r\n`;
  const titles = new Set();
  state.columns.forEach((column, position) => {
    let title = textOf(state.names[column]) || `column ${position}`;
    while (titles.has(title)) title += ` (column ${position})`;
    titles.add(title);
  });
  const rows = state.rows.map((row) => state.columns.map((column) => textOf(row.cells[column])));
  // Without the byte order mark, Excel does not read the file as UTF-8.
  const file = new Blob(["\ufeff", ...[[...titles], ...rows].map(line)], { type: "text/csv" });
  html("a", { href: URL.createObjectURL(file), download: `${name}.csv` }).click();
}
