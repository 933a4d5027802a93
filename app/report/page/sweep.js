// The page of sweep. Any column can go on either axis.

const MAX_SERIES = 30;
const COSTS = [
  'area_um2', 'estimated_area_um2', 'luts', 'energy.area_um2', 'energy.pj_per_flit_hop',
  'energy.total_pj'
];

const isLoad = (column) => unitOf(column)?.endsWith('per node per cycle');
const isMoreBetter = (column) => declared(column)?.better === 'higher' || isLoad(column);
// `workloads.NAME.` for a figure of one workload, and else empty.
const workloadOf = (column) => column.match(/^(workloads\.[^.]+\.(alone\.)?)?/)[0];

class Sweep {
  constructor({columns, axes, rows}) {
    // The figures of a point that failed are no results.
    this.rows = rows.map((row) => new Map(columns.map((column, index) => [column, row[index]])))
                    .filter((row) => row.get('status') === 'ok');
    this.numeric = columns.filter((column) => {
      const values = this.valuesOf(column);
      return values.length > 0 && values.every(isNumber);
    });
    this.axes = axes;
    this.results =
        this.numeric.filter((column) => columns.indexOf(column) > columns.indexOf('status'));
    this.load = axes.find(isLoad);
  }

  // A key that a point's case leaves out has no value there.
  valuesOf(column, rows = this.rows) {
    return distinct(rows.map((row) => row.get(column) ?? null)).filter((value) => value !== null);
  }

  // A workload's figure will do for one of the whole run.
  firstOf(...keys) {
    const columnOf = (key) =>
        this.numeric.find((column) => [key, workloadOf(column) + key].includes(column));
    return keys.map(columnOf).find(Boolean);
  }
}

const nameOf = (row, columns) =>
    columns.filter((column) => row.get(column) !== null)
        .map(
            (column) =>
                `${column.replace(/^router\./, '')} ${String(row.get(column)).replace(/.*\//, '')}`)
        .join(', ');

// The fewest of `columns`, from the first, that tell the rows apart, but for their seeds.
function telling(rows, columns) {
  const kinds = (keys) =>
      distinct(rows.map((row) => JSON.stringify(keys.map((key) => row.get(key))))).length;
  return columns.filter((column) => column !== 'seed')
      .reduce(
          (kept, column) => kinds([...kept, column]) > kinds(kept) ? [...kept, column] : kept, []);
}

// The saved files are seen without the filters, so they say what those hold.
function namingHeld(figure, held) {
  if (held.size === 0) return figure;
  figure.layout.xaxis.title.text += `<br>with ${literal(nameOf(held, [...held.keys()]))}`;
  const more = [...held].filter(([column]) => !figure.table[0].includes(column));
  figure.table = figure.table.map(
      (row, at) => [...row, ...more.map(([column, value]) => at === 0 ? column : value)]);
  return figure;
}

// Choosers for the two axes and a filter for each swept key. `figureOf(rows, x, y, all)` gives
// {title, note, data, layout, table} at each change. `all` are the rows before the filters.
function explorer(section, sweep, {x, y, categories = [], fixed = new Map()}, figureOf) {
  const controls = add(section, 'div', {className: 'controls'});
  const pick = (name, label, options, value) => Object.assign(
      chooser(controls, `${section.id}-${name}`, label, options, () => (update(), showAll())),
      {value});
  const named = (columns) => distinct(columns).map((column) => [column, column]);
  const across = pick('x', 'Across', named([...categories, ...sweep.numeric]), x);
  const up = pick('y', 'Up', named(sweep.numeric), y);
  const filters = sweep.axes.filter((column) => sweep.valuesOf(column).length > 1).map((column) => {
    const values = sweep.valuesOf(column).map((value) => [value, value]);
    return [column, pick(column, column, [['', '(each)'], ...values], fixed.get(column) ?? '')];
  });
  let shown;
  function update() {
    const all =
        sweep.rows.filter((row) => row.get(across.value) !== null && isNumber(row.get(up.value)));
    const held = new Map();
    let rows = all;
    for (const [column, {value}] of filters) {
      // A search for saturation has no rate to be held at.
      if (value === '' || sweep.valuesOf(column, rows).length === 0) continue;
      rows = rows.filter((row) => value === String(row.get(column)));
      held.set(column, rows[0]?.get(column) ?? value);
    }
    shown = namingHeld(figureOf(rows, across.value, up.value, all), held);
    if (rows.length === 0) shown.note = 'No point has all of these values.';
    [section.children[0].textContent, section.children[1].textContent] = [shown.title, shown.note];
  }
  update();
  const {showAll} = chart(section, 440, () => shown, () => shown.table);
}

// Seeds of one point are averaged; their intervals are taken as independent.
function pointOf(rows, x, y) {
  const interval = y.replace(/mean$/, 'ci95');
  const errors = interval === y ? [0] : rows.map((row) => row.get(interval) || 0);
  const xs = rows.map((row) => row.get(x));
  const anyIs = (key, value) => rows.some((row) => row.get(workloadOf(y) + key) === value);
  const [saturated, settled] = [anyIs('saturated', true), !anyIs('settled', false)];
  return {
    x: distinct(xs).length === 1 || !xs.every(isNumber) ? xs[0] : mean(xs),
    y: mean(rows.map((row) => row.get(y))),
    error: Math.hypot(...errors) / errors.length,
    saturated,
    settled,
    hollow: saturated || !settled,
  };
}

function linesCard(sweep, x, y) {
  explorer(card('lines', ''), sweep, {x, y, categories: sweep.axes}, (rows, across, up, all) => {
    const along = sweep.axes.includes(across) ? across : x;
    // A line has the same name and colour whatever the filters leave.
    const keys = telling(all, [along, ...sweep.axes]).filter((column) => column !== along);
    const places = new Map(distinct(all.map((row) => nameOf(row, keys))).map((n, at) => [n, at]));
    const lines = [...groupBy(rows, (row) => nameOf(row, keys))].map(
        ([name, group]) => ({
          name: name || up,
          index: places.get(name),
          points: [...groupBy(group, (row) => row.get(along))]
                      .sort(([a], [b]) => a - b || 0)
                      .map(([, same]) => pointOf(same, across, up)),
        }));
    const isNumeric = sweep.numeric.includes(across);
    const data = lines.slice(0, MAX_SERIES)
                     .map(({name, index, points}) => isNumeric ? lineTrace(name, index, points) : {
                       ...lineTrace(name, index, points),
                       mode: 'markers',
                       x: points.map((point) => literal(point.x))
                     });
    const cut = lines.length > MAX_SERIES ?
        ` The first ${MAX_SERIES} of ${show(lines.length)} lines; the filters show the rest.` :
        '';
    return {
      title: `${up} against ${across}`,
      note: `Bars are 95% confidence intervals. Hollow points are saturated, or too close to tell.${
          cut}`,
      data,
      layout: {
        showlegend: lines.length > 1,
        legend: {font: {size: 11}},
        xaxis: axis(withUnit(across), {type: isNumeric ? 'linear' : 'category'}),
        yaxis: valueAxis(withUnit(up), rows.map((row) => row.get(up))),
      },
      table: [
        ['line', across, up, 'ci95', 'saturated', 'settled'],
        ...lines.flatMap(
            ({name, points}) =>
                points.map((p) => [name, p.x, p.y, p.error || null, p.saturated, p.settled])),
      ],
    };
  });
}

// The points that no other beats on both counts.
function paretoFront(points, across, up) {
  const [xSign, ySign] = [across, up].map((column) => isMoreBetter(column) ? -1 : 1);
  const front = [];
  for (const point of points.toSorted((a, b) => xSign * (a.x - b.x) || ySign * (a.y - b.y))) {
    const best = front.at(-1);
    const isTie = best?.x === point.x && best?.y === point.y;
    if (!best || isTie || ySign * point.y < ySign * best.y) front.push(point);
  }
  return front;
}

function paretoCard(sweep, x, y) {
  const section = card('pareto', '');
  const listed = element('div', {});
  const fixed = new Map(sweep.load ? [[sweep.load, smallest(sweep.valuesOf(sweep.load))]] : []);
  explorer(section, sweep, {x, y, fixed}, (rows, across, up) => {
    const keys = telling(rows, sweep.axes);
    const points = [...groupBy(rows, (row) => nameOf(row, keys))].map(
        ([name, same]) => ({name, ...pointOf(same, across, up)}));
    const front = paretoFront(points, across, up);
    const trace = (name, index, some, more) => ({
      ...lineTrace(name, index, some),
      hovertext: some.map((point) => literal(point.name)),
      ...more
    });
    listed.replaceChildren();
    table(
        listed, ['on the front', withUnit(across), withUnit(up)],
        front.map((p) => [p.name, p.x, p.y]));
    const better = (column) => `${isMoreBetter(column) ? 'more' : 'less'} ${column}`;
    return {
      title: `Pareto front of ${up} against ${across}`,
      note: `The line joins the designs that no other beats on both counts: ${
          better(across)}, and ${better(up)}.`,
      data: [
        trace('Pareto front', 1, front, {line: {color: seriesColor(1), shape: 'hv'}}),
        trace(
            'other designs', 0, points.filter((point) => !front.includes(point)),
            {mode: 'markers'}),
      ],
      layout: {
        showlegend: true,
        xaxis: axis(withUnit(across), {rangemode: 'tozero'}),
        yaxis: valueAxis(withUnit(up), points.map((point) => point.y)),
      },
      table: [
        ['design', across, up, 'on_front'],
        ...points.map((p) => [p.name, p.x, p.y, front.includes(p)])
      ],
    };
  });
  section.append(listed);
}

function sayExtremes(sweep, y) {
  const rows = sweep.rows.filter((row) => isNumber(row.get(y))).sort((a, b) => a.get(y) - b.get(y));
  const keys = [...telling(rows, sweep.axes), ...sweep.axes.filter((column) => column === 'seed')];
  const at = (row) => quantity(y, row.get(y)) + (nameOf(row, keys) && ` (${nameOf(row, keys)})`);
  say`The result ${[y]} ranges from ${[at(rows[0])]} to ${[at(rows.at(-1))]}.`;
}

function sweepPage() {
  const sweep = new Sweep(detail);
  say`The sweep ran ${[detail.command]} at ${[counted(result.points, 'point')]}${
          [detail.axes.length ? `, over ${detail.axes.join(', ')}` : '']}.`;
  if (result.failed > 0) {
    say`Of those, ${'failed'} failed, and the charts leave them out.`;
    add(card('failures', 'Points that failed'), 'ul', {className: 'failure scroll'},
        ...detail.failures.slice(0, MAX_TABLE_ROWS).map((words) => element('li', {}, words)));
  }
  const y = sweep.firstOf(
      ...sweep.load ? [] : ['saturation'], 'latency.mean', 'cycles', 'wait.mean', ...sweep.results);
  if (y) {
    sayExtremes(sweep, y);
    const swept = sweep.axes.filter((column) => column !== 'seed');
    linesCard(sweep, sweep.load ?? sweep.firstOf(...swept) ?? swept[0] ?? sweep.axes[0] ?? y, y);
  }
  const cost =
      sweep.firstOf(...COSTS.filter((column) => sweep.valuesOf(column).length > 1), ...COSTS);
  if (cost) paretoCard(sweep, cost, sweep.firstOf('saturation', 'latency_ns', y));
  const points = card('points', 'Points', `The whole table is in ${result.results}.`);
  const exact = (value, at) => at < detail.columns.indexOf('status') ? String(value ?? '') : value;
  table(points, detail.columns.map(withUnit), detail.rows.map((row) => row.map(exact)));
  table(
      card('settings', 'Settings', 'The values that the points ran with.'), ['key', 'values'],
      Object.entries(detail.settings).map(([key, values]) => [withUnit(key), values.join(', ')]));
}
