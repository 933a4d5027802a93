// What charts are drawn from: colours, axes, lines and boxes.

const PALETTE = [
  '#3b7ded', '#ef8a2b', '#1fa97a', '#e0559b', '#8f6be8', '#c9a40e', '#1eaccb', '#e5574f', '#7fae33',
  '#b07c5b'
];
// More boxes in view than this are drawn as one outline for each colour, and cannot be pointed at.
const MAX_BARS = 4000;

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

// The x and y of one trace that draws each of `shapes`, a list of points, apart from the others.
function outlines(shapes) {
  const along = (side) => shapes.flatMap((points) => [...points.map((at) => at[side]), null]);
  return {type: 'scatter', mode: 'lines', hoverinfo: 'skip', x: along(0), y: along(1)};
}

const cornersOf = ({x0, x1, y0, y1}) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]];

function boxesWithin(boxes, ranges) {
  if (!ranges) return boxes;
  const meets = (low, high, ends) => low <= Math.max(...ends) && Math.min(...ends) <= high;
  return boxes.filter(
      ({x0, x1, y0, y1}) => meets(x0, x1, ranges.xaxis) && meets(y0, y1, ranges.yaxis));
}

// Rectangles {x0, x1, y0, y1, color, text, label}, for timelines and layouts.
function boxTraces(all, ranges, edge = {
  width: 0
}) {
  const boxes = all.length > MAX_BARS ? boxesWithin(all, ranges) : all;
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
    marker: {color: each(({color}) => color), line: edge},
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
  const build = ({theme}) => ({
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
  const build = ({theme, ranges}) => ({
    data: boxTraces(boxes, ranges),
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
          ...boxes.map(({name, what, x0, x1}) => [name, what, x0, x1])],
      {followsZoom: boxes.length > MAX_BARS});
}
