// One table's card, drawn from its part of the address. page.js lists the parameters.

class Card {
  address = {};
  #drawn = null;
  #drawing = null;
  #drawnGrid = null;
  #wantedRow = null;

  /** `onChange(card, isNewEntry)` writes the address and draws what it says. */
  constructor(element, onChange) {
    const data = JSON.parse($("script", element).textContent);
    Object.assign(this, { element, onChange, id: element.id, history: new TableHistory(element.id, data) });
    this.index = this.history.shown;
    this.$(".csv").onclick = () => downloadCsv(this.grid.state, `${this.id}-${this.revision}`);
    makeExplorable(this.$(".grid"), ({ parentElement, dataset }) => {
      const row = this.grid.rows.find(({ item }) => String(item.id) === parentElement.dataset.row).item;
      this.go({ row: parentElement.dataset.row, column: Array.isArray(row.cells[dataset.column]) ? dataset.column : null }, true);
    });
    element.ontoggle = () => this.draw();
    if (this.$(".time")) this.#connectControls();
  }

  $(selector) {
    return $(selector, this.element);
  }

  #connectControls() {
    this.timeline = new Timeline(this.$(".timeline"), this.history, (step) => this.#moveTo({ revision: step.revision }));
    for (const button of this.element.querySelectorAll("[data-move]")) {
      button.onclick = () => this.#moveTo({ revision: this.timeline.neighbour(Number(button.dataset.move)).revision });
    }
    this.$("[type=date]").onchange = ({ target }) => target.value && this.#moveTo({ date: target.value });
    this.$("[type=checkbox]").onchange = ({ target }) => this.hideReverted(target.checked);
    this.$(".edits").ontoggle = () => this.listEdits();
  }

  /** Changes some parameters. Null takes one away. */
  go(changes, isNewEntry = false) {
    const entries = Object.entries({ ...this.address, ...changes }).filter(([, value]) => value !== null);
    this.address = Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
    this.index = this.#addressedStep();
    if (this.timeline) this.timeline.index = this.index;
    return this.onChange(this, isNewEntry);
  }

  #moveTo(moment, isNewEntry) {
    const others = { revision: null, date: null, row: null, column: null, rows: null, columns: null, find: null };
    return this.go({ ...others, ...moment }, isNewEntry);
  }

  hideReverted(isHidden) {
    this.go({ reverted: isHidden ? "hidden" : null });
  }

  /** Gives a function that makes a link to the step, with this row in sight. */
  linkTo({ revision }, row = null) {
    const onclick = async (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#wantedRow = row;
      this.#drawn = this.#drawnGrid = null;
      await this.#moveTo({ revision }, true);
      this.element.scrollIntoView();
      this.$(".timeline").focus({ preventScroll: true });
    };
    return (content) => html("a", { href: `#${this.id}?revision=${revision}`, onclick }, content);
  }

  get #steps() {
    const { steps } = this.history;
    return this.address.reverted === "hidden" ? steps.filter((step) => !step.isNoise) : steps;
  }

  /** A date alone means the end of that day, as it does for `natkey changes --as-of`. */
  get #addressedTime() {
    const { date = "" } = this.address;
    return Date.parse(date.length > 10 ? date.replace(/(:\d\d)$/, "$1Z") : `${date}T23:59:59Z`) / 1000;
  }

  #addressedStep() {
    const [revision, time] = [Number(this.address.revision), this.#addressedTime];
    if (!Number.isNaN(time)) return this.#steps.findLast((step) => step.time <= time)?.index ?? -1;
    if (!revision) return this.history.shown;
    const { steps } = this.history;
    const step = steps.find((each) => each.revision === revision) ?? steps.findLast((each) => each.revision < revision);
    return step?.index ?? -1;
  }

  async draw() {
    const { row, column, ...parameters } = this.address;
    const wanted = JSON.stringify(parameters);
    const index = (this.index = this.#addressedStep());
    if (this.element.open && wanted !== this.#drawn) {
      this.#drawn = wanted;
      this.#drawing = this.#drawStep(index, parameters, wanted);
    }
    await this.#drawing;
  }

  async #drawStep(index, parameters, wanted) {
    const isMarked = Boolean(this.timeline && (parameters.revision || parameters.date));
    const edit = isMarked || index < 0 ? await this.history.edit(index) : this.#opening();
    if (wanted !== this.#drawn) return;
    this.grid = compared(edit.before, edit.after);
    this.revision = this.history.steps[index - Boolean(edit.after.isRemoval)]?.revision;
    const changes = isMarked ? [...changesOf(this.grid)] : [];
    this.#drawKey();
    // The same grid stays, and with it the reader's place in it.
    const grid = JSON.stringify([index, isMarked, parameters.rows, parameters.columns, parameters.find]);
    if (grid !== this.#drawnGrid) this.#drawGrid(changes);
    this.#drawnGrid = grid;
    if (this.timeline) await this.#drawTime(edit, isMarked && changes);
  }

  #opening() {
    const { opening, steps, shown } = this.history;
    return { step: steps[shown], before: opening, after: opening };
  }

  #drawKey() {
    const { state } = this.grid;
    const { label = "no table", columns, certainty } = state.key;
    this.element.dataset.key = label;
    const names = columns.map((column) => columnName(state, column));
    const key = html("b", {}, joined(names.map((each) => html("bdi", {}, shortened(each, 60))), " + "));
    fill(this.$("summary .chip.key"), certainty ? [`${label} key `, key, " ", html("small", {}, certainty)] : label);
    this.$(".other-version")?.toggleAttribute("hidden", this.index === this.history.shown);
  }

  #drawGrid(changes) {
    const { grid, address } = this;
    const isFound = (row) => address.find && grid.state.key.columns.some((id) => textOf(row.cells[id]) === address.find);
    const wanted = this.#wantedRow ?? grid.rows.find(({ item }) => isFound(item))?.item.id;
    const row = String(wanted ?? changes.find((change) => change.row)?.row.id);
    const column = changes.find((change) => "column" in change && (!change.row || String(change.row.id) === row))?.column;
    this.#wantedRow = null;

    const size = windowSize(grid);
    const places = {
      rows: grid.rows.findIndex(({ item }) => String(item.id) === row),
      columns: grid.columns.findIndex(({ item }) => item === column),
    };
    const first = {};
    for (const way of ["rows", "columns"]) {
      const place = clamp(Number(address[way]) - 1 >= 0 ? address[way] - 1 : places[way], 0, grid[way].length - 1);
      first[way] = place - (place % size[way]);
      this.#drawPager(way, first[way], size[way], grid[way].length);
    }
    const box = this.$(".grid");
    fill(box, drawGrid(grid, first, size, this.$("h2").textContent));
    box.hidden = !grid.columns.length;
    if (box.scrollWidth > box.clientWidth) this.$(".beside").classList.add("stacked");
    pinHeaderAndKey(box, grid.state.key.columns.length === 1);
    const line = [...box.querySelectorAll("tbody tr")].find((each) => each.dataset.row === row);
    const cell = line && ($("td.changed, td.added, td.removed", line) ?? line.cells[0]);
    line?.classList.toggle("found", wanted != null);
    if (cell) scrollToCell(box, cell);
    else if (address.rows || address.columns) box.scrollTo(0, 0);

    const link = wikiLink(document.body.dataset.revision, this.revision, this.revision);
    fill(this.$(".size"), this.revision ? [counted(grid.state.rows.length, "row"), ", from revision ", link] : "No rows");
    this.$(".csv").disabled = !grid.columns.length;
    for (const note of this.element.querySelectorAll("[data-explains]")) note.hidden = !$(note.dataset.explains, box);
  }

  #drawPager(way, first, size, count) {
    const pager = this.$(`.pager.${way}`);
    if ((pager.hidden = count <= size)) return;
    const options = Array.from({ length: Math.ceil(count / size) }, (_, at) => {
      const text = `${number(at * size + 1)} to ${number(Math.min((at + 1) * size, count))}`;
      return new Option(text, at * size + 1, false, at * size === first);
    });
    fill($("select", pager), options).onchange = ({ target }) => this.go({ [way]: target.value });
    fill($("span", pager), `of ${number(count)}`);
  }

  /** `changes` is false where no edit was asked for. */
  async #drawTime(edit, changes) {
    const [{ step }, steps] = [edit, this.#steps];
    const isHidden = this.address.reverted === "hidden";
    const isRefiltered = this.timeline.steps?.length !== steps.length;
    if (isRefiltered) fill(this.$(".most"), `up to ${counted(this.timeline.draw(steps), "row")}`);
    const time = Number.isNaN(this.#addressedTime) ? (step ?? steps[0]).time : this.#addressedTime;
    const version = step && `${edit.after.isRemoval ? "After version" : "Version"} ${number(step.version)}`;
    const place = `${version ?? "Before version 1"} of ${number(this.history.versions)}`;
    this.timeline.moveTo(this.index, time, `${place}, ${day(time)}`);
    fill(this.$(".place"), place);
    // Setting it while it is typed in would undo half of a year.
    if (this.$("[type=date]").value !== day(time)) this.$("[type=date]").value = day(time);
    this.$("[type=checkbox]").checked = isHidden;
    for (const button of this.element.querySelectorAll("[data-move]")) {
      button.ariaDisabled = button.dataset.move.startsWith("-") ? this.index <= steps[0].index : this.index >= steps.at(-1).index;
    }
    const summary = step && (changes ? changesCounted(edit, changes) : this.linkTo(step)("Mark this edit's changes"));
    fill(this.$("div.edit"), step ? [editHeading(edit), html("p", {}, summary)] : html("p", {}, "The table did not exist yet."));
    if (isRefiltered) await this.listEdits(EDITS_AT_ONCE, true);
  }

  async listEdits(count = EDITS_AT_ONCE, isOutdated = false) {
    const list = this.$(".edits > ul");
    if (isOutdated) fill(list);
    const steps = this.#steps.toReversed();
    fill(this.$(".edits > summary"), counted(steps.length - 1, "edit"), " since it appeared");
    if (!this.$(".edits").open || list.children.length) return;
    const draw = async (step) => editItem(await this.history.edit(step.index), this.linkTo(step));
    await listInParts(list, steps, draw, { first: count, more: 4 * EDITS_AT_ONCE, noun: "edit" });
  }
}
