// What the index and the pages both need. Wiki text only ever becomes a text node or an attribute.

const ASSETS = new URL(".", document.currentScript.src);

const $ = (selector, within = document) => within.querySelector(selector);
const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: 12 });
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text);

/** Attributes that are false or null are left out, and so are such children. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child !== false && child != null) node.append(child);
  return node;
}

const html = (name, attributes = {}, ...children) => filled(document.createElement(name), attributes, children);
const svg = (name, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
const classes = (...names) => names.filter(Boolean).join(" ") || null;
const joined = (nodes, separator) => nodes.flatMap((node, index) => (index ? [separator, node] : [node]));

/** The position of the last of the sorted `values` that is at most `value`, or -1. */
function lastUpTo(values, value) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// A page opened from disk may not fetch data, so each piece is a script that calls `piece`.
const pieces = new Map();

function piece(data) {
  document.currentScript.data = data;
}

function load(name) {
  if (!pieces.has(name)) {
    const script = html("script", { src: new URL(`${name}.js`, ASSETS) });
    const loaded = new Promise((resolve, reject) => {
      script.onload = () => resolve(script.data);
      script.onerror = () => reject(new Error(`assets/${name}.js is missing. Write the report again.`));
    });
    pieces.set(name, loaded.finally(() => script.remove()));
    document.head.append(script);
  }
  return pieces.get(name);
}

addEventListener("unhandledrejection", ({ reason }) => {
  fill($("#trouble"), reason.message).hidden = false;
});

// Browsers refuse to change the address as often as a held key repeats: Safari at 100 times in 10 s.
let [recentAddresses, waitingAddress] = [0, null];

function setAddress(address, isNewEntry = false) {
  clearTimeout(waitingAddress);
  if (recentAddresses >= 80 && !isNewEntry) {
    waitingAddress = setTimeout(setAddress, 200, address);
    return;
  }
  history[isNewEntry ? "pushState" : "replaceState"]({ visited: true }, "", address);
  recentAddresses += 1;
  setTimeout(() => (recentAddresses -= 1), 10000);
}

addEventListener("popstate", () => clearTimeout(waitingAddress));

/** After Back or a reload, what `describe` gave when the reader left, with the scroll position. */
function keptView(describe) {
  addEventListener("pagehide", () => {
    sessionStorage.setItem(location.href, JSON.stringify({ ...describe(), top: scrollY }));
  });
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return null;
  try {
    return JSON.parse(sessionStorage.getItem(location.href));
  } catch {
    return null; // Storage is switched off.
  }
}

// A browser leaves what Tab reaches half hidden if any of it shows.
addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab" && target !== document.body) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select") || $("dialog[open]")) return;
  event.preventDefault();
  $("#search").focus();
});
