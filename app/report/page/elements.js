// The parts that every page is made of. Text only ever enters the page as text nodes.

const MAX_TABLE_ROWS = 1000;
// On paper, a table with more columns is set as one paragraph a row.
const MAX_PRINTED_COLUMNS = 9;

const report = JSON.parse(document.getElementById('report').textContent);
const {result, detail, network} = report;
// Unlike `ok`, this leaves out the other runs of --compare.
const hasPassed = !result.failed_checks?.length;
const main = document.querySelector('main');

const range = (count) => Array.from({length: count}, (_, index) => index);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;
const distinct = (values) => [...new Set(values)];
const isNumber = (value) => typeof value === 'number';
const shortened = (text, length) => text.length > length ? `${text.slice(0, length - 1)}…` : text;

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
const FRACTION = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 4});

function show(value) {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (!isNumber(value)) return String(value ?? '');
  return (Math.abs(value) >= 1000 ? WHOLE : FRACTION).format(value);
}

const counted = (count, noun) => `${show(count)} ${noun}${count === 1 ? '' : 's'}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function add(parent, tag, properties, ...children) {
  return parent.appendChild(element(tag, properties, ...children));
}

function card(id, title, note = '', className = '') {
  return add(main, 'section', {id, className}, element('h2', {}, title), element('p', {}, note));
}

// A cell is an element, or a value to show.
function table(parent, columns, rows) {
  const cell = (value, at) => {
    const made = element('td', {}, value instanceof Node ? value : show(value));
    made.dataset.column = columns[at];
    return made;
  };
  const head = element('tr', {}, ...columns.map((column) => element('th', {}, column)));
  const body = rows.slice(0, MAX_TABLE_ROWS).map((row) => element('tr', {}, ...row.map(cell)));
  const className = columns.length > MAX_PRINTED_COLUMNS ? 'wide' : '';
  add(parent, 'div', {className: 'scroll'},
      element('table', {className}, element('thead', {}, head), element('tbody', {}, ...body)));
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
