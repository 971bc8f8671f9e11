// Finds tables in the pieces that search.py writes. A table is its number in the listing.

const INDEX = JSON.parse($("#index").textContent);

/** As `words_of` in terms.py. */
function wordsOf(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  const folded = [...plain].map((letter) => INDEX.letters[letter] ?? letter).join("");
  const words = folded.replace(new RegExp(INDEX.unspaced, "gu"), " $& ").match(/[\p{L}\p{N}]+/gu);
  return words ?? folded.match(/\S+/g) ?? [];
}

/** One value for each table. */
const facet = (name) => load(`search/${name}`);

async function listing(table) {
  const number = lastUpTo(INDEX.listing, table);
  return (await load(`search/listing-${number}`))[table - INDEX.listing[number]];
}

/** For each table 2 if a term of the field is `start`, 1 if one starts with it, and otherwise 0. */
async function termMatches(field, text) {
  const start = [...text].slice(0, INDEX.termLength).join("");
  const [firsts, matches] = [INDEX[field], new Uint8Array(INDEX.tables)];
  const [low, high] = [Math.max(0, lastUpTo(firsts, start)), lastUpTo(firsts, `${start}\uffff`)];
  const pieces = firsts.slice(low, high + 1).map((_, at) => load(`search/${field}-${low + at}`));
  for (const [term, gaps] of (await Promise.all(pieces)).flat()) {
    if (!term.startsWith(start)) continue;
    let table = 0;
    for (const gap of gaps) matches[(table += gap)] ||= term === start ? 2 : 1; // The equal term comes first.
  }
  return matches;
}

/** The same for titles, where a part may be anywhere. */
async function titleMatches(part) {
  const word = ` ${part} `;
  return (await facet("title")).map((title) => (title.includes(part) ? 1 + ` ${title} `.includes(word) : 0));
}

/** How well each table matches, or 0 if it lacks a word. The words in a row count for more. */
async function scores(words) {
  const phrase = words.join(" ");
  const matches = (text) => Promise.all([titleMatches(text), termMatches("headings", text), termMatches("values", text)]);
  const [titles, ...byWord] = await Promise.all([facet("title"), ...words.map(matches)]);
  const whole = words.length > 1 ? await matches(phrase) : byWord[0];
  const score = ([title, heading, value], table) => 3 * title[table] + 2 * heading[table] + value[table];
  return titles.map((title, table) => {
    if (!byWord.every((each) => score(each, table))) return 0;
    const bonus = title === phrase ? 1000 : title.startsWith(phrase) ? 500 : 0;
    return bonus + 10 * score(whole, table) + byWord.reduce((sum, each) => sum + score(each, table), 0);
  });
}

/** A filter's value is a text, or a range such as 10-, 0-69 or 2-2. Tables without a number are outside all. */
function testOf(name, wanted) {
  if (!["columns", "certainty", "edits"].includes(name)) return (value) => value === wanted;
  const [low, high = low] = wanted.split("-");
  return (value) => value !== null && value >= Number(low) && value <= Number(high || Infinity);
}

/** `order` is a facet, after a minus for the largest first. Ties go to keys, edits and then the page order. */
async function find(words, filters, order) {
  const name = order.replace(/^-/, "");
  const [match, sortBy, edits, certainty, ...filtered] = await Promise.all([
    words.length > 0 && scores(words),
    name && facet(name),
    ...["edits", "certainty", ...Object.keys(filters)].map(facet),
  ]);
  const tests = Object.entries(filters).map(([name, wanted]) => testOf(name, wanted));
  const tables = [...edits.keys()].filter((table) => (!match || match[table]) && tests.every((test, at) => test(filtered[at][table])));
  const sign = name === order ? 1 : -1;
  const asked = (a, b) => (a === null) - (b === null) || sign * ((a > b) - (a < b));
  return tables.sort(
    (a, b) =>
      (sortBy && asked(sortBy[a], sortBy[b])) ||
      (match && match[b] - match[a]) ||
      (certainty[a] === null) - (certainty[b] === null) ||
      edits[b] - edits[a],
  );
}
