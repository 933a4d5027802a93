// Figures of the command's JSON, with their units. Each names its key, such as `latency.mean`, so
// that the tests can hold it against the JSON.

const LOAD = 'flits per node per cycle';

// The first that matches a key is its unit.
const UNITS = [
  [/(^|\.)(utilization|use|served|\w*_share|toggle_rate|pace)$|^fragmentation\./, 'share'],
  [/^channel_use\.(mean|max)$/, 'share'],
  [/seconds$|^wait\.|^makespan$/, 's'],
  [/_pj$|pj_per_flit_hop$/, 'pJ'],
  [/_mw$/, 'mW'],
  [/_um2$/, 'µm²'],
  [/mhz$/, 'MHz'],
  [/_ns$/, 'ns'],
  [/^luts$/, 'LUTs'],
  [/slowdown(\.|$)|ratio$|^speedup$/, '×'],
  [/(offered|saturation|rate)[_-]bytes$|goodput$/, 'bytes per node per cycle'],
  [/^diagnosis\.\w+\.\d+\.(offered|accepted|capacity)$|^fairness\.(min|max)$/, 'flits a cycle'],
  [/(^|\.)(offered|accepted(_alone)?|rate|saturation(_bound)?)$/, LOAD],
  [/bytes_per_cycle$/, 'bytes a cycle'],
  [/^background\.stood_still$/, 'node-cycles'],
  [/(^|[._])cycles(_|$)|^(breakdown|phases)\.|(latency(_alone)?|round_trip)\./, 'cycles'],
  [/(^|\.)(mean|ci95|start|end|warmup|stood_still|added_delay|credit_delay)$/, 'cycles'],
  [/(^|[._-])bytes(_|$)/, 'bytes'],
  [/[_-]flits$/, 'flits'],
  [/^hops_mean$/, 'hops'],
  [/^largest_free/, 'nodes'],
];

const unitOf = (key) => UNITS.find(([pattern]) => pattern.test(key))?.[1];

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
const duration = (seconds) => scaled(TIMES, seconds);
const joules = (picojoules) => scaled(ENERGIES, picojoules);

function quantity(key, value) {
  const unit = isNumber(value) && unitOf(key);
  if (!unit) return value === null ? 'none' : show(value);
  const format = {'share': percent, 's': duration, 'pJ': joules, '×': (times) => `${show(times)}×`};
  return format[unit]?.(value) ??
      `${show(value)} ${value === 1 ? unit.replace(/^(\w\w+)s$/, '$1') : unit}`;
}

const valueAt = (key) => key.split('.').reduce((owner, part) => owner?.[part], result);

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

// Each entry is [label, key]; those without a value are left out.
function headlines(entries) {
  const list = add(main, 'dl', {className: 'headlines'});
  for (const [label, key] of [...entries, ['Energy', 'energy.total_pj']]) {
    if ((valueAt(key) ?? null) === null) continue;
    const shown = figure(key);
    const [number, ...unit] = shown.textContent.split(/(?= )/);
    shown.replaceChildren(number, element('small', {}, ...unit));
    add(list, 'div', {}, element('dt', {}, label), element('dd', {}, shown));
  }
}

// The list at `key`, with those of the `fields` that it has. Each is [heading, key in an entry].
function listTable(parent, key, fields) {
  const rows = range(valueAt(key).length);
  const has = (row, field) => valueAt(`${key}.${row}.${field}`) !== undefined;
  const present = fields.filter(([, field]) => rows.some((row) => has(row, field)));
  const cells = (row) =>
      present.map(([, field]) => has(row, field) ? figure(`${key}.${row}.${field}`) : '');
  table(parent, present.map(([heading]) => heading), rows.map(cells));
}

// The dotted keys of everything but lists.
function singleKeys(owner) {
  return Object.entries(owner).flatMap(([key, value]) => {
    if (value === null || typeof value !== 'object') return [key];
    return Array.isArray(value) ? [] : singleKeys(value).map((inner) => `${key}.${inner}`);
  });
}

function figuresCard() {
  const keys = singleKeys(result).filter((key) => !/^(config\.|schema$|command$)/.test(key));
  table(
      card('figures', 'Every figure', 'Under its key in the JSON.', 'half'), ['key', 'value'],
      keys.map((key) => [key, figure(key)]));
}

// Settings are given in full, as --set takes them.
function settingsCard() {
  const rows = [...singleKeys(result.config), 'failed_links'].map(
      (key) => [withUnit(key), figure(`config.${key}`, String(valueAt(`config.${key}`)))]);
  table(card('settings', 'Settings', 'As the run used them.', 'half'), ['key', 'value'], rows);
}
