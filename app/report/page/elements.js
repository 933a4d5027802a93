// The parts that every page is made of. Text only ever enters the page as text nodes.

const MAX_TABLE_ROWS = 1000;
const PALETTE = [
  '#3b7ded', '#ef8a2b', '#1fa97a', '#e0559b', '#8f6be8', '#c9a40e', '#1eaccb', '#e5574f', '#7fae33',
  '#b07c5b'
];

const darkMode = matchMedia('(prefers-color-scheme: dark)');
const themeColor = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
const seriesColor = (index) => PALETTE[index % PALETTE.length];

const range = (count) => Array.from({length: count}, (_, index) => index);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const distinct = (values) => [...new Set(values)];

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const WHOLE = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const FRACTION = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 3});

function show(value) {
  if (typeof value !== 'number') return String(value ?? '');
  return (Math.abs(value) >= 100 ? WHOLE : FRACTION).format(value);
}

const percent = (share) => `${show(100 * share)}%`;

// The largest unit that `seconds` fills, as [size, name].
function timeUnit(seconds) {
  const units = [[86400, 'days'], [3600, 'h'], [60, 'min'], [1, 's'], [1e-3, 'ms'], [1e-6, 'µs']];
  return seconds === 0 ? [1, 's'] : units.find(([size]) => seconds >= size) ?? [1e-9, 'ns'];
}

function duration(seconds) {
  const [size, name] = timeUnit(seconds);
  return `${show(seconds / size)} ${name}`;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function add(parent, tag, properties, ...children) {
  return parent.appendChild(element(tag, properties, ...children));
}

const main = document.querySelector('main');

function card(id, title, note, className = '') {
  return add(main, 'section', {id, className}, element('h2', {}, title), element('p', {}, note));
}

// Each entry is [label, value, format]; those without a value are left out.
function figures(entries) {
  const list = add(main, 'dl', {className: 'figures'});
  for (const [label, value, format = show] of entries) {
    if (value === undefined || value === null) continue;
    add(list, 'div', {}, element('dt', {}, label), element('dd', {}, format(value)));
  }
}

function table(parent, columns, rows) {
  const line = (tag, cells) => element('tr', {}, ...cells.map((c) => element(tag, {}, show(c))));
  const body = rows.slice(0, MAX_TABLE_ROWS).map((row) => line('td', row));
  add(parent, 'div', {className: 'scroll'}, element('table', {}, line('th', columns), ...body));
  if (rows.length > MAX_TABLE_ROWS) {
    add(parent, 'p', {}, `The first ${show(MAX_TABLE_ROWS)} of ${show(rows.length)} rows.`);
  }
}

// `options` are [value, label] pairs.
function chooser(parent, id, label, options, onchange) {
  const select = element('select', {id, onchange});
  for (const [value, text] of options) select.add(new Option(text, value));
  add(parent, 'label', {}, `${label} `, select);
  return select;
}

function canvasIn(parent, height, label) {
  const frame = add(parent, 'div', {className: 'plot', style: `height: ${height}px`});
  return add(frame, 'canvas', {role: 'img', ariaLabel: label});
}
