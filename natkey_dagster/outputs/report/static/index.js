// The index's list of tables, kept in step with the controls and the address.

const TABLES_AT_ONCE = 30;
const FILTERS = ["wiki", "kind", "columns", "certainty", "edits", "status", "key", "family"];
const [form, results] = [$("#filters"), $("#results")];
let [found, words, turn] = [[], [], 0];

function hasWords(text, test = "some") {
  const own = wordsOf(text);
  return words[test]((word) => own.some((each) => each.startsWith(word)));
}

/** The column or the key value that the words were found in. */
function matchIn(texts) {
  const phrase = words.join(" ");
  const hits = texts.filter((text) => hasWords(text));
  return hits.find((text) => wordsOf(text).join(" ") === phrase) ?? hits.find((text) => hasWords(text, "every")) ?? hits[0];
}

function resultRow({ id, file, title, name, wiki, key, kind, certainty, rows, edits, status, headers, values }) {
  const header = matchIn(headers);
  const value = header && hasWords(header, "every") ? null : matchIn(values);
  const href = `pages/${file}#${id}${value ? `?${new URLSearchParams({ find: value })}` : ""}`;
  const hit = (what, text) => text && html("small", {}, `${what} `, html("mark", { dir: "auto" }, shortened(text, 80)));
  const chip = key ? [html("bdi", {}, shortened(key, 60)), " ", html("small", {}, kind)] : kind;
  return html(
    "tr",
    { "data-key": kind },
    html(
      "td",
      {},
      html("a", { href }, html("bdi", { class: "title" }, title), " › ", html("bdi", {}, name)),
      status === "removed" && [" ", html("span", { class: "chip removed" }, "removed")],
      html("div", { class: "hits" }, hit("column", header) || null, hit("key value", value) || null),
    ),
    html("td", {}, html("span", { class: "chip key" }, chip)),
    html("td", { "data-after": certainty !== null && " certain" }, certainty !== null && `${certainty}%`),
    html("td", { "data-after": rows === 1 ? " row" : " rows" }, number(rows)),
    html("td", { "data-after": edits === 1 ? " edit" : " edits" }, number(edits)),
    html("td", {}, wiki),
  );
}

async function showUpTo(count, from = results.rows.length) {
  const mine = ++turn;
  const rows = (await Promise.all(found.slice(from, count).map(listing))).map(resultRow);
  if (mine !== turn) return null;
  if (from) results.append(...rows);
  else fill(results, rows);
  $("#more").hidden = count >= found.length;
  return rows;
}

async function update(count = TABLES_AT_ONCE) {
  const mine = ++turn;
  const chosen = [["q", $("#search").value], ...new FormData(form)].filter(([, value]) => value.trim());
  const { q = "", sort = "", ...filters } = Object.fromEntries(chosen);
  document.body.ariaBusy = true;
  setAddress(chosen.length ? `?${new URLSearchParams(chosen)}` : location.pathname);
  const wanted = wordsOf(q);
  const [tables, pages] = await Promise.all([find(wanted, filters, sort), facet("page")]);
  const family = filters.family && tables.length > 0 && (await listing(tables[0])).family;
  if (mine !== turn) return;
  [found, words] = [tables, wanted];
  if (!(await showUpTo(count, 0))) return;
  $("#overview").hidden = Boolean(words.length || filters.key || filters.family);
  fill($("#found"), `${counted(tables.length, "table")} on ${counted(new Set(tables.map((table) => pages[table])).size, "page")}`);
  const labels = { key: ["Key ", html("bdi", {}, filters.key)], family: ["Like ", html("bdi", {}, family || filters.family)] };
  for (const [name, label] of Object.entries(labels)) fill($(`#without-${name}`), label, " ✕").hidden = !filters[name];
  $("#clear").hidden = !chosen.length;
  $("#nothing").hidden = tables.length > 0;
  document.body.ariaBusy = false;
}

async function start() {
  const view = keptView(() => ({ count: results.rows.length, focus: [...results.rows].findIndex((row) => row.contains(document.activeElement)) }));
  const parameters = new URLSearchParams(location.search);
  $("#search").value = parameters.get("q") ?? "";
  for (const name of [...FILTERS, "sort"]) {
    const [control, value] = [form.elements[name], parameters.get(name) ?? ""];
    control.value = value;
    if (control.value !== value) control.add(new Option(value, value, false, true));
  }
  await update(Math.max(view?.count ?? 0, TABLES_AT_ONCE));
  if (!view) return;
  results.rows[view.focus]?.querySelector("a").focus();
  scrollTo(0, view.top);
}

$("#search").oninput = form.onchange = () => update();
$("#search").form.onsubmit = async (event) => {
  event.preventDefault();
  await update();
  $("a", results)?.focus();
};
for (const name of ["key", "family"]) {
  $(`#without-${name}`).onclick = () => {
    form.elements[name].value = "";
    update().then(() => form.elements.kind.focus());
  };
}
$("#more").onclick = async () => {
  const rows = await showUpTo(results.rows.length + 2 * TABLES_AT_ONCE);
  rows?.[0].querySelector("a").focus();
};
start();
