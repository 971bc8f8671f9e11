// Lists the pages of pages.js whose titles hold every word typed. Wiki text only becomes text nodes.
"use strict";

const STEP = 50;
const search = document.getElementById("search");
const results = document.getElementById("results");
const more = document.getElementById("more");

const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase().trim();
let titles;
let found = [];

function matching(query) {
  if (!query) return PAGES;
  titles ??= PAGES.map(([title]) => fold(title));
  const words = query.split(/\s+/);
  const [exact, starting, others] = [[], [], []];
  titles.forEach((title, index) => {
    if (!words.every((word) => title.includes(word))) return;
    (title === query ? exact : title.startsWith(query) ? starting : others).push(PAGES[index]);
  });
  return exact.concat(starting, others);
}

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

function showMore() {
  const shown = results.rows.length;
  for (const [title, file, wiki, tables, versions, keys] of found.slice(shown, shown + STEP)) {
    const row = results.insertRow();
    row.insertCell().append(element("a", { href: `pages/${file}`, textContent: title }));
    row.insertCell().append(...keys.map((key) => element("bdi", { className: "chip", textContent: key })));
    for (const fact of [wiki, tables, versions]) row.insertCell().append(fact.toLocaleString("en"));
  }
  more.hidden = results.rows.length === found.length;
}

function update() {
  const query = fold(search.value);
  found = matching(query);
  document.getElementById("overview").hidden = Boolean(query);
  document.getElementById("found").textContent =
    found.length.toLocaleString("en") + (query ? " found" : ", the most edited first");
  results.replaceChildren();
  showMore();
}

search.value ||= new URLSearchParams(location.search).get("q") ?? "";
search.addEventListener("input", update);
search.form.addEventListener("submit", (event) => {
  event.preventDefault();
  results.querySelector("a")?.click();
});
more.addEventListener("click", showMore);
// Going back restores what was typed, without an input event.
addEventListener("pageshow", update);
update();
