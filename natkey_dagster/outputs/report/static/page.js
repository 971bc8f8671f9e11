// Keeps a page's cards and its address in step.
//
// The address is #TABLE?name=value&..., with a semicolon between tables and the one in view first.
// The names: revision or date, reverted, row, column, rows, columns and find.

const cards = new Map([...document.querySelectorAll("details.card")].map((each) => [each.id, new Card(each, onChange)]));
const dialog = new RowDialog();

function onChange(card, isNewEntry) {
  const others = [...cards.values()].filter((other) => other !== card && Object.keys(other.address).length);
  const parts = [card, ...others].map(({ id, address }) => [id, new URLSearchParams(address)].filter(String).join("?"));
  setAddress(`#${parts.join(";")}`, isNewEntry);
  return Promise.all([card.draw(), dialog.show("row" in card.address ? card : null)]);
}

/** Draws what the address says, and gives the card that it names first. */
async function followAddress() {
  const parts = location.hash.slice(1).split(";").map((part) => part.split("?"));
  const addresses = new Map(parts.map(([id, query]) => [id, Object.fromEntries(new URLSearchParams(query))]));
  for (const card of cards.values()) {
    card.address = addresses.get(card.id) ?? {};
    card.element.open ||= addresses.has(card.id);
  }
  let painted = performance.now();
  for (const card of cards.values()) {
    await card.draw();
    // The top of a long page shows while the rest is drawn.
    if (performance.now() - painted > 100) painted = await new Promise((resume) => setTimeout(resume)).then(() => performance.now());
  }
  const first = cards.get(parts[0][0]);
  await dialog.show(first && "row" in first.address ? first : null);
  return first;
}

function describeView() {
  const describe = ({ id, element }) => [id, element.open, element.querySelectorAll(".edits[open] > ul > li:not(.rest)").length];
  return { cards: [...cards.values()].map(describe) };
}

async function start() {
  const view = keptView(describeView);
  for (const [id, isOpen] of view?.cards ?? []) cards.get(id)?.element.toggleAttribute("open", isOpen);
  const first = await followAddress();
  for (const [id, , edits] of view?.cards ?? []) {
    if (!edits || !cards.get(id)?.timeline) continue;
    cards.get(id).$(".edits").open = true;
    await cards.get(id).listEdits(edits);
  }
  if (view) scrollTo(0, view.top);
  else first?.element.scrollIntoView();
  settle();
}

/** Going back to a visited address restores its scroll position, and a new one scrolls to its card. */
function settle() {
  history.replaceState({ visited: true }, "");
  document.body.ariaBusy = false;
}

addEventListener("popstate", async ({ state }) => {
  document.body.ariaBusy = true;
  const first = await followAddress();
  if (!state) first?.element.scrollIntoView();
  settle();
});
start();
