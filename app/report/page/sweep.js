// The page of sweep. Any column can go on either axis.

const MAX_SERIES = 30;

const isNumber = (value) => typeof value === 'number';
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

class Sweep {
  constructor({columns, axes, rows}) {
    this.rows = rows.map((row) => new Map(columns.map((column, index) => [column, row[index]])));
    this.numeric = columns.filter((column) => {
      const values = this.valuesOf(column).filter((value) => value !== null);
      return values.length > 0 && values.every(isNumber);
    });
    this.axes = axes.filter((column) => this.valuesOf(column).length > 1);
    this.results = this.numeric.filter((column) => !axes.includes(column));
  }

  valuesOf(column) {
    return distinct(this.rows.map((row) => row.get(column)));
  }

  firstOf(...columns) {
    return columns.find((column) => this.numeric.includes(column));
  }
}

const nameOf = (row, columns) =>
    columns.map((column) => `${column.split('.').at(-1)} ${row.get(column)}`).join(', ');

// Choosers for the two axes and a filter for each swept key. `draw(frame, rows, x, y)` makes the
// chart, and is called again at each change.
function explorer(section, sweep, {x, y, categories = [], fixed = new Map()}, draw) {
  const controls = add(section, 'div', {className: 'controls'});
  const pick = (name, label, options, value) =>
      Object.assign(chooser(controls, `${section.id}-${name}`, label, options, update), {value});
  const named = (columns) => distinct(columns).map((column) => [column, column]);
  const across = pick('x', 'Across', named([...categories, ...sweep.numeric]), x);
  const up = pick('y', 'Up', named(sweep.numeric), y);
  const filters = sweep.axes.map((column) => {
    const values = sweep.valuesOf(column).map((value) => [value, value]);
    return [column, pick(column, column, [['', '(each)'], ...values], fixed.get(column) ?? '')];
  });
  const frame = add(section, 'div', {});
  let drawn;
  function update() {
    drawn?.destroy();
    frame.replaceChildren();
    const rows = sweep.rows.filter(
        (row) => row.get(across.value) !== null && isNumber(row.get(up.value)) &&
            filters.every(
                ([column, {value}]) => value === '' || value === String(row.get(column))));
    drawn = draw(frame, rows, across.value, up.value);
  }
  update();
}

// Seeds of one point are averaged; their intervals are taken as independent.
function pointOf(rows, x, y, isNumeric = true) {
  const interval = y.replace(/mean$/, 'ci95');
  const errors = interval === y ? [0] : rows.map((row) => row.get(interval) || 0);
  return {
    x: isNumeric ? mean(rows.map((row) => row.get(x))) : String(rows[0].get(x)),
    y: mean(rows.map((row) => row.get(y))),
    error: Math.hypot(...errors) / errors.length,
    hollow: rows.some((row) => row.get('saturated') === true),
  };
}

const varying = (rows, columns) => columns.filter(
    (column) => column !== 'seed' && rows.some((row) => row.get(column) !== rows[0].get(column)));

function linesCard(sweep, x, y) {
  const title = x === 'rate' && y === 'latency.mean' ? 'Latency against load' : 'Results';
  const section =
      card('lines', title, 'Bands are 95% confidence intervals. Hollow points are saturated.');
  explorer(section, sweep, {x, y, categories: sweep.axes}, (frame, rows, across, up) => {
    const along = sweep.axes.includes(across) ? across : x;
    const keys = varying(rows, sweep.axes).filter((column) => column !== along);
    const groups = [...groupBy(rows, (row) => nameOf(row, keys))];
    const series =
        groups.slice(0, MAX_SERIES).map(([label, group], index) => ({
                                          label: label || up,
                                          color: seriesColor(index),
                                          points: [...groupBy(group, (row) => row.get(along))]
                                                      .sort(([a], [b]) => a - b || 0)
                                                      .map(
                                                          ([, same]) => pointOf(
                                                              same, across, up,
                                                              sweep.numeric.includes(across))),
                                        }));
    if (groups.length > MAX_SERIES) {
      add(frame, 'p', {},
          `The first ${MAX_SERIES} of ${show(groups.length)} lines; the filters show the rest.`);
    }
    const kind = sweep.numeric.includes(across) ?
        {} :
        {type: 'category', offset: true, labels: sweep.valuesOf(across).map(String)};
    return bandedChart(
        frame, series, {x: axis(across, kind), y: latencyAxis(up, rows.map((row) => row.get(up)))});
  });
}

// The points than which no other is both smaller in x and better in y.
function paretoFront(points, higherIsBetter) {
  const cost = ({y}) => higherIsBetter ? -y : y;
  const front = [];
  for (const point of points.toSorted((a, b) => a.x - b.x || cost(a) - cost(b))) {
    if (front.length === 0 || cost(point) < cost(front.at(-1))) front.push(point);
  }
  return front;
}

function paretoCard(sweep, y) {
  const section = card(
      'pareto', 'Latency against area',
      'The line joins the designs that no other beats on both counts.');
  const fixed =
      new Map(sweep.axes.includes('rate') ? [['rate', Math.min(...sweep.valuesOf('rate'))]] : []);
  explorer(section, sweep, {x: 'luts', y, fixed}, (frame, rows, across, up) => {
    const keys = varying(rows, sweep.axes);
    const points = [...groupBy(rows, (row) => nameOf(row, keys))].map(
        ([name, same]) => ({name, ...pointOf(same, across, up)}));
    const front = paretoFront(points, ['accepted', 'fmax_mhz'].includes(up));
    const made = chart(frame, 340, {
      type: 'scatter',
      data: {
        datasets: [
          {
            label: 'Pareto front',
            data: front,
            showLine: true,
            stepped: true,
            borderWidth: 2,
            pointRadius: 5,
            borderColor: seriesColor(1),
            backgroundColor: seriesColor(1)
          },
          {
            label: 'other designs',
            data: points.filter((point) => !front.includes(point)),
            pointRadius: 4,
            backgroundColor: seriesColor(0)
          },
        ]
      },
      options: {
        scales: {
          x: axis(across, {beginAtZero: true}),
          y: latencyAxis(up, points.map((point) => point.y))
        },
        plugins: {
          tooltip: {callbacks: {label: ({raw}) => `${raw.name}: ${show(raw.x)}, ${show(raw.y)}`}}
        },
      },
    });
    table(
        frame, ['on the front', across, up], front.map((point) => [point.name, point.x, point.y]));
    return made;
  });
}

function sweepPage({detail}) {
  const sweep = new Sweep(detail);
  figures([
    ['Points', sweep.rows.length],
    ...sweep.axes.map(
        (column) => [column, sweep.valuesOf(column).length, (count) => `${count} values`])
  ]);
  const y = sweep.firstOf('latency.mean', 'cycles', 'wait.mean', ...sweep.results);
  const swept = sweep.axes.filter((column) => column !== 'seed');
  const x = swept.includes('rate') ? 'rate' : sweep.firstOf(...swept) ?? sweep.axes[0] ?? y;
  if (y) linesCard(sweep, x, y);
  if (sweep.firstOf('luts')) paretoCard(sweep, sweep.firstOf('latency_ns', y));
  table(card('points', 'Points', ''), detail.columns, detail.rows);
}
