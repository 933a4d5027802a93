// Figures of the command's JSON, with their units. Each names its key, such as `latency.mean`, so
// that the tests can hold it against the JSON.

const LOAD = 'flits per node per cycle';

const valueIn = (figures, key) => key.split('.').reduce((owner, part) => owner?.[part], figures);
const valueAt = (key) => valueIn(result, key);
const declarations = new Map(Object.entries(report.figures));

// {unit, meaning, label, better}, or undefined for what is no figure. The rows of a table share
// theirs, and a sweep puts `result.` before a figure that has the name of an option.
function declared(key) {
  const isRow = (part, at, parts) => Array.isArray(valueAt(parts.slice(0, at).join('.')));
  const parts = key.replace(/^result\./, '').split('.');
  return declarations.get(parts.filter((...part) => !isRow(...part)).join('.'));
}

// Settings and options say their units in their names: by the whole, or else by its last word.
const NAMED_UNITS = new Map([
  ...['cycles', 'delay', 'interval', 'timeout', 'warmup', 'at', 'compute'].map(
      (word) => [word, 'cycles']),
  ['bytes', 'bytes'], ['flits', 'flits'], ['mhz', 'MHz'], ['pace', 'share'], ['rate', LOAD],
  ['rate bytes', 'bytes per node per cycle'], ['copy bytes per cycle', 'bytes a cycle']
]);

function unitOf(key) {
  const words = key.split('.').at(-1).split(/[-_]/);
  return declared(key)?.unit ?? NAMED_UNITS.get(words.join(' ')) ?? NAMED_UNITS.get(words.at(-1));
}

// Such as `latency, mean`. Empty for a figure that the command's text leaves out.
function labelOf(key) {
  const [, owner, part] = key.match(/(.*)\.(.*)/) ?? [];
  const group =
      owner && !Array.isArray(valueAt(owner.replace(/\.\d+$/, ''))) && declared(owner)?.label;
  return declared(key)?.label || (group ? `${group}, ${part}` : '');
}

const headingOf = (key) => labelOf(key) || key.split('.').at(-1).replaceAll('_', ' ');

// For an axis or a column that holds the JSON's own numbers.
function withUnit(key) {
  const unit = unitOf(key);
  return unit && unit !== key ? `${key} (${unit})` : key;
}

const TIMES =
    [[86400, 'days'], [3600, 'h'], [60, 'min'], [1, 's'], [1e-3, 'ms'], [1e-6, 'µs'], [1e-9, 'ns']];
const ENERGIES = [[1e12, 'J'], [1e9, 'mJ'], [1e6, 'µJ'], [1e3, 'nJ'], [1, 'pJ']];

// The largest of `units` that `value` fills, as [size, name].
const unitFor = (units, value) =>
    units.find(([size]) => value === 0 ? size === 1 : value >= size) ?? units.at(-1);

function scaled(units, value) {
  const [size, name] = unitFor(units, value);
  return `${show(value / size)} ${name}`;
}

const percent = (share) => `${show(100 * share)}%`;
const roughly = (share) => percent(Number(share.toPrecision(2)));
const duration = (seconds) => scaled(TIMES, seconds);
const joules = (picojoules) => scaled(ENERGIES, picojoules);

function quantity(key, value) {
  const unit = isNumber(value) && unitOf(key);
  if (!unit) return show(value ?? 'none');
  const format = {'share': percent, 's': duration, 'pJ': joules, '×': (times) => `${show(times)}×`};
  return format[unit]?.(value) ??
      `${show(value)} ${value === 1 ? unit.replace(/^(\w\w+)s$/, '$1') : unit}`;
}

function figure(key, text = quantity(key, valueAt(key))) {
  const made = element('span', {className: 'figure'}, text);
  made.dataset.key = key;
  return made;
}

// A sentence of the answer. In say`It takes ${'cycles'}.`, a string is a key of the JSON, and an
// array holds plain text.
function say(words, ...slots) {
  const filled = slots.map((slot) => Array.isArray(slot) ? slot.join('') : figure(slot));
  document.getElementById('answer').append(
      ...words.flatMap((part, at) => [part, filled[at] ?? '']), ' ');
}

// Those of the keys that have a value.
function headlines(...keys) {
  const list = add(main, 'dl', {className: 'headlines'});
  for (const key of [...keys, 'energy.total_pj']) {
    if ((valueAt(key) ?? null) === null) continue;
    const shown = figure(key);
    const [number, ...unit] = shown.textContent.split(/(?= )/);
    shown.replaceChildren(number, element('small', {}, ...unit));
    add(list, 'div', {}, element('dt', {}, headingOf(key)), element('dd', {}, shown));
  }
}

// The list at `key`, with those of the `fields` that its first row has.
function listTable(parent, key, fields) {
  const present = fields.filter((field) => valueAt(`${key}.0.${field}`) !== undefined);
  table(
      parent, present.map((field) => headingOf(`${key}.0.${field}`)),
      valueAt(key).map((_, row) => present.map((field) => figure(`${key}.${row}.${field}`))));
}

// The dotted keys of everything but lists.
function singleKeys(owner) {
  return Object.entries(owner).flatMap(([key, value]) => {
    if (value === null || typeof value !== 'object') return [key];
    return Array.isArray(value) ? [] : singleKeys(value).map((inner) => `${key}.${inner}`);
  });
}

// That of a group goes before those of its parts, such as `the mean`.
function meaningOf(key) {
  const group = key.replace(/\.?[^.]*$/, '');
  const parts = [declared(group)?.unit ? group : '', key].map((part) => declared(part)?.meaning);
  return element('span', {className: 'meaning'}, parts.filter(Boolean).join(': '));
}

function figuresCard() {
  const keys = singleKeys(result).filter((key) => !/^(config\.|schema$|command$)/.test(key));
  table(
      card('figures', 'Every figure', 'Under its key in the JSON.'), ['key', 'value', 'meaning'],
      keys.map((key) => [key, figure(key), meaningOf(key)]));
}

// Settings are given in full, as --set takes them.
function settingsCard() {
  const rows = [...singleKeys(result.config), 'failed_links'].map(
      (key) => [withUnit(key), figure(`config.${key}`, String(valueAt(`config.${key}`)))]);
  table(card('settings', 'Settings', 'As the run used them.'), ['key', 'value'], rows);
}
