// Every picture is a Plotly chart, which brings zoom, pan and the saving of figures.

const PALETTE = [
  '#3b7ded', '#ef8a2b', '#1fa97a', '#e0559b', '#8f6be8', '#c9a40e', '#1eaccb', '#e5574f', '#7fae33',
  '#b07c5b'
];
const GREY = '#7c8698';
const LIGHT = {
  card: '#ffffff',
  ink: '#1b2230',
  line: '#e1e4ea',
  idle: '#c3c9d4',
  bad: '#c2312f'
};
const DARK = {
  card: '#191f29',
  ink: '#e8ecf3',
  line: '#2a3240',
  idle: '#485367',
  bad: '#ff817c'
};
// The width of a page of two columns, at 96 pixels an inch.
const PAPER_WIDTH = 680;
// More boxes than this are drawn as one outline for each colour, and cannot be pointed at.
const MAX_BARS = 4000;

const darkMode = matchMedia('(prefers-color-scheme: dark)');

// Past the palette, hues are a golden angle apart, so none comes twice.
const seriesColor = (index) =>
    PALETTE[index] ?? `hsl(${(index * 137.5 % 360).toFixed(1)}, 55%, ${index % 2 ? 36 : 58}%)`;
// For what may be numbered in thousands, since each colour costs a trace.
const cyclicColor = (index) => seriesColor(index % 20);

// Plotly reads tags and entities in any text that it is given.
const literal = (text) => String(text).replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const axis = (title, more = {}) => ({title: {text: literal(title), standoff: 10}, ...more});

// Row r spans r - 0.5 to r + 0.5, from the top.
function rowAxis(title, names) {
  const step = Math.ceil(names.length / 24);
  const tickvals = range(Math.ceil(names.length / step)).map((tick) => tick * step);
  const ticktext = tickvals.map((row) => literal(shortened(String(names[row]), 24)));
  return axis(title, {range: [names.length - 0.5, -0.5], tickvals, ticktext, showgrid: false});
}

// A dashed line across the chart at `x`, named above it. For a layout's `markers`.
function marker(theme, x, text, color = theme.ink, xanchor = 'center') {
  const line = {color, width: 1.2, dash: 'dash'};
  return {
    shape: {type: 'line', x0: x, x1: x, yref: 'paper', y0: 0, y1: 1, line},
    annotation: {
      text: literal(text),
      x,
      xanchor,
      yref: 'paper',
      y: 1,
      yanchor: 'bottom',
      showarrow: false,
      font: {color, size: 12},
    },
  };
}

function themed({data, layout: {markers = [], ...layout}}, theme, height) {
  const frame = {
    gridcolor: theme.line,
    linecolor: theme.ink,
    showline: true,
    ticks: 'outside',
    zeroline: false,
    automargin: true,
    exponentformat: 'none',
    separatethousands: true,
  };
  return {
    data,
    layout: {
      height,
      paper_bgcolor: theme.card,
      plot_bgcolor: theme.card,
      font: {family: 'Helvetica, Arial, sans-serif', size: 13, color: theme.ink},
      margin: {l: 10, r: 16, t: 26, b: 10},
      hovermode: 'closest',
      showlegend: false,
      legend: {orientation: 'h', x: 0, y: 1.01, yanchor: 'bottom'},
      modebar: {bgcolor: 'transparent', color: GREY, activecolor: theme.ink},
      // Keeps the zoom when a chart is drawn again.
      uirevision: 1,
      shapes: markers.map(({shape}) => shape),
      annotations: markers.map(({annotation}) => annotation),
      ...layout,
      xaxis: {...frame, ...layout.xaxis},
      yaxis: {...frame, ...layout.yaxis},
    },
  };
}

// A spreadsheet must not take a job's name for a formula.
function csvCell(value) {
  if (typeof value !== 'string') return String(value ?? '');
  const text = /^[\t\r]|^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[,;\t"\r\n']/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv(name, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(',')}\n`);
  const href = URL.createObjectURL(new Blob(lines, {type: 'text/csv'}));
  element('a', {href, download: `${name}.csv`}).click();
  URL.revokeObjectURL(href);
}

// Adds a chart to `section`, and returns the function that draws it again. `build(theme, width)`
// gives Plotly's {data, layout}, and `rows()` the same data as a table, headings first.
function chart(section, height, build, rows, onClick) {
  const name = `${result.command}-${section.id}`;
  const plot = add(section, 'div', {className: 'plot', role: 'img'});
  plot.ariaLabel = section.firstChild.textContent;
  const buttons = add(section, 'div', {className: 'controls'});
  add(buttons, 'button', {className: 'csv', onclick: () => saveCsv(name, rows())}, 'Save CSV');
  if (!window.Plotly) {
    plot.append('No chart: this build of flitcube lacks Plotly.');
    return () => {};
  }
  // Black on white whatever the theme, and of the part that is zoomed to.
  const saveSvg = () => {
    const paperHeight = Math.min(height, 520);
    const paper = themed(build(LIGHT, PAPER_WIDTH, paperHeight), LIGHT, paperHeight);
    for (const side of isZoomed ? ['xaxis', 'yaxis'] : []) {
      Object.assign(paper.layout[side], {range: [...plot.layout[side].range], autorange: false});
    }
    Plotly.downloadImage(
        paper, {format: 'svg', filename: name, width: PAPER_WIDTH, height: paperHeight});
  };
  buttons.prepend(element('button', {className: 'svg', onclick: saveSvg}, 'Save SVG'));

  const config = {
    responsive: true,
    displayModeBar: true,
    displaylogo: false,
    showTips: false,
    doubleClick: 'reset',
    modeBarButtons: [['zoom2d', 'pan2d', 'zoomIn2d', 'zoomOut2d', 'resetScale2d']],
  };
  const draw = (theme = darkMode.matches ? DARK : LIGHT) => Plotly.react(
      plot, {...themed(build(theme, plot.clientWidth, height), theme, height), config});
  let isZoomed = false;
  plot.style.height = `${height}px`;
  draw();
  plot.on(
      'plotly_relayout', (change) => isZoomed = Object.keys(change).some((key) => /\[/.test(key)));
  if (onClick) plot.on('plotly_click', ({points: [point]}) => onClick(point));
  darkMode.addEventListener('change', () => draw());
  addEventListener('afterprint', () => draw());
  addEventListener('beforeprint', () => {
    draw(LIGHT);
    for (const svg of plot.querySelectorAll('svg.main-svg')) {
      svg.setAttribute('viewBox', `0 0 ${svg.getAttribute('width')} ${height}`);
    }
  });
  return () => draw();
}

// The x and y of one trace that draws each of `shapes`, a list of points, apart from the others.
function outlines(shapes) {
  const along = (side) => shapes.flatMap((points) => [...points.map((at) => at[side]), null]);
  return {type: 'scatter', mode: 'lines', hoverinfo: 'skip', x: along(0), y: along(1)};
}

const cornersOf = ({x0, x1, y0, y1}) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]];

// Rectangles {x0, x1, y0, y1, color, text, label}, for timelines and layouts.
function boxTraces(boxes, edge) {
  if (boxes.length > MAX_BARS) {
    return [...groupBy(boxes, ({color}) => color)].map(
        ([fillcolor, same]) =>
            ({...outlines(same.map(cornersOf)), fill: 'toself', fillcolor, line: {width: 0}}));
  }
  const each = (valueOf) => boxes.map(valueOf);
  return [{
    type: 'bar',
    orientation: 'h',
    base: each(({x0}) => x0),
    x: each(({x0, x1}) => x1 - x0),
    y: each(({y0, y1}) => (y0 + y1) / 2),
    width: each(({y0, y1}) => y1 - y0),
    marker: {
      color: each(({color}) => color),
      line: edge ??
          {
            width: 0
          }
    },
    hovertext: each(({text}) => literal(text)),
    hoverinfo: 'text',
    text: each(({label}) => literal(label ?? '')),
    textposition: 'inside',
    insidetextanchor: 'middle',
    textangle: 0,
    textfont: {color: '#fff', size: 12},
  }];
}

const BOX_LAYOUT = {
  barmode: 'overlay',
  uniformtext: {mode: 'hide', minsize: 9}
};

// A bar for each [name, value].
function barChart(section, nameTitle, valueTitle, bars, markers = () => []) {
  const build = (theme) => ({
    data: [{
      type: 'bar',
      orientation: 'h',
      x: bars.map(([, value]) => value),
      y: range(bars.length),
      text: bars.map(([, value]) => show(value)),
      textposition: 'outside',
      hoverinfo: 'x',
      marker: {color: seriesColor(0)},
    }],
    layout: {
      xaxis: axis(valueTitle, {range: [0, 1.15 * largest(bars.map(([, value]) => value)) || 1]}),
      yaxis: rowAxis('', bars.map(([name]) => name)),
      markers: markers(theme),
    },
  });
  chart(section, 100 + 32 * bars.length, build, () => [[nameTitle, valueTitle], ...bars]);
}

// One line through `points`, each {x, y, error, hollow}. Lines differ in more than colour, for
// print.
function lineTrace(name, index, points) {
  const color = seriesColor(index);
  const symbol = ['circle', 'square', 'diamond', 'triangle-up', 'triangle-down', 'star', 'cross'];
  return {
    type: 'scatter',
    mode: 'lines+markers',
    name: literal(name),
    x: points.map(({x}) => x),
    y: points.map(({y}) => y),
    error_y: {array: points.map(({error}) => error || null), color, thickness: 1, width: 3},
    line: {color, width: 2, dash: ['solid', 'dash', 'dot'][Math.floor(index / PALETTE.length) % 3]},
    marker: {
      color,
      size: 8,
      symbol: points.map(({hollow}) => symbol[index % symbol.length] + (hollow ? '-open' : '')),
    },
    hoverlabel: {namelength: -1},
  };
}

// Near saturation latency grows by orders of magnitude, which would flatten the rest.
function valueAxis(title, values) {
  const isSteep = smallest(values) > 0 && 30 * smallest(values) < largest(values);
  return axis(
      title,
      isSteep ? {type: 'log', dtick: 'D2', minorloglabels: 'complete'} :
                {type: 'linear', rangemode: 'tozero'});
}

// `rows` are {name, spans: [{start, end, color, text}]}, in cycles. `marks` are [cycle, text].
function timelineCard(title, rowTitle, note, rows, marks = []) {
  if (rows.length === 0) return;
  const boxes = rows.flatMap(
      ({name, spans}, at) => spans.map(({start, end, color, text}) => ({
                                         name,
                                         color,
                                         what: text,
                                         x0: start,
                                         x1: end,
                                         y0: at - 0.4,
                                         y1: at + 0.4,
                                         text: `${text}: cycles ${show(start)} to ${show(end)}`,
                                       })));
  const end = largest([1, ...boxes.map(({x1}) => x1)]);
  const build = (theme) => ({
    data: boxTraces(boxes),
    layout: {
      ...BOX_LAYOUT,
      xaxis: axis('time (cycles)', {range: [0, end]}),
      yaxis: rowAxis(rowTitle, rows.map(({name}) => name)),
      markers: marks.map(([cycle, text]) => marker(theme, cycle, text, theme.bad)),
    },
  });
  chart(
      card('timeline', title, note), Math.min(120 + 18 * rows.length, 460), build,
      () => [
          [rowTitle, 'what', 'start', 'end'],
          ...boxes.map(({name, what, x0, x1}) => [name, what, x0, x1])]);
}
