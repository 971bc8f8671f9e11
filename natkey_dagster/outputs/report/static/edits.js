// Edits and their changes in words, and lists that grow on request.

const EDITS_AT_ONCE = 25;
const [FIRST_CHANGES, CHANGES_AT_ONCE] = [5, 200];

/** Puts the first items into the list, and a button for more while there are any. Returns a promise. */
async function listInParts(list, items, draw, { first, more, noun }) {
  let shown = 0;
  const button = html("button", { type: "button", class: "more" });
  const last = html("li", { class: "rest" }, button);
  async function add(count) {
    const part = items.slice(shown, (shown += count));
    const drawn = await Promise.all(part.map(draw));
    last.before(...drawn);
    const rest = items.length - shown;
    button.textContent = rest > more ? `Show ${more} ${shown ? "more " : ""}of ${counted(rest, noun)}` : `Show ${counted(rest, shown ? `more ${noun}` : noun)}`;
    if (document.activeElement === button) Object.assign(drawn[0], { tabIndex: -1 }).focus();
    if (rest <= 0) last.remove();
  }
  button.onclick = () => add(more);
  fill(list, last);
  await add(first);
}

function changeInWords({ kind, name, header, old, cell }, withRow = true) {
  const [what, how] = kind.split(" ");
  if (how === "added" || how === "removed") {
    return [`${what} `, html(how === "added" ? "ins" : "del", {}, shortened(name ?? header, 120)), ` ${how}`];
  }
  const row = withRow && name && [html("b", {}, html("bdi", {}, shortened(name, 80))), " · "];
  const values = old === undefined ? html("ins", {}, shortened(textOf(cell), LONG_CELL)) : oldAndNew(textOf(old), textOf(cell), " → ");
  return [row, what === "column" ? "header" : html("bdi", {}, shortened(header, 80)), ": ", values];
}

/** Such as "2 rows added, 1 cell changed". */
function changesCounted({ step, before, after }, changes) {
  if (after.isRemoval) return "The table was removed from the page.";
  const rows = counted(after.rows.length, "row");
  if (standing(before) === NO_TABLE) return `The table ${step.index ? "came back" : "first appeared"}, with ${rows}.`;
  const kinds = [...Map.groupBy(changes, (change) => change.kind)];
  const counts = kinds.map(([kind, all]) => kind.replace(/\w+/, (noun) => counted(all.length, noun)));
  return counts.length ? `${counts.join(", ")}.` : "No text changed, only order, markup or place.";
}

function wikiLink(pattern, revision, text) {
  return pattern ? html("a", { href: pattern + revision, rel: "noreferrer" }, text) : text;
}

/** When an edit was made, whether it lasted, and its comment. `link` makes the time a link. */
function editHeading({ step, after }, link = (time) => time) {
  const reverted = after.revertedBy && `reverted by revision ${after.revertedBy}`;
  return html(
    "p",
    { class: "heading" },
    link(html("time", {}, `${minute(step.time)} UTC`)),
    html("small", {}, wikiLink(document.body.dataset.diff, step.revision, `revision ${step.revision}`)),
    step.isNoise && html("span", { class: `chip ${step.kind}`, title: reverted }, step.kind),
    after.comment && html("q", { dir: "auto" }, after.comment),
  );
}

function editItem(edit, link) {
  const changes = [...changesOf(compared(edit.before, edit.after))];
  const isWhole = edit.after.isRemoval || standing(edit.before) === NO_TABLE;
  const list = html("ul", { class: "changes" });
  const sizes = { first: isWhole ? 0 : FIRST_CHANGES, more: CHANGES_AT_ONCE, noun: "change" };
  const listed = listInParts(list, changes, (change) => html("li", {}, changeInWords(change)), sizes);
  const summary = (isWhole || !changes.length || changes.length > FIRST_CHANGES) && changesCounted(edit, changes);
  return listed.then(() => html("li", {}, editHeading(edit, link), summary && html("p", {}, summary), list));
}
