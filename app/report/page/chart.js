// Every picture is a Plotly chart. This file themes it, keeps what the reader has done to it, and
// saves it.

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
const SIDES = ['xaxis', 'yaxis'];

const darkMode = matchMedia('(prefers-color-scheme: dark)');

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
      hoverlabel: {bgcolor: theme.card, bordercolor: GREY, font: {color: theme.ink}},
      showlegend: false,
      legend: {orientation: 'h', x: 0, y: 1.01, yanchor: 'bottom'},
      modebar: {bgcolor: 'transparent', color: GREY, activecolor: theme.ink},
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

// All that the reader has done to one chart. The screen, the printer and the saved figure are each
// drawn from this, and Plotly is trusted to remember nothing.
class View {
  // {xaxis, yaxis} while it is zoomed or panned.
  ranges;
  dragmode = 'zoom';
  // By name, since a trace's place in the list changes with the controls.
  hidden = new Set();

  applyTo({data, layout}) {
    for (const side of this.ranges ? SIDES : []) {
      Object.assign(layout[side], {range: [...this.ranges[side]], autorange: false});
    }
    // Without a legend, nothing could bring a trace back.
    const isHidden = ({name}) => layout.showlegend && this.hidden.has(name);
    return {
      data: data.map((trace) => ({...trace, visible: isHidden(trace) ? 'legendonly' : true})),
      layout: {...layout, dragmode: this.dragmode},
    };
  }

  // Tells whether the reader has zoomed or panned.
  takeLayout({layout}, change) {
    const hasMoved = Object.keys(change).some((key) => key.includes('axis.range'));
    if (hasMoved) {
      this.ranges = Object.fromEntries(SIDES.map((side) => [side, [...layout[side].range]]));
    }
    this.dragmode = layout.dragmode;
    return hasMoved;
  }

  takeLegend({data}) {
    for (const {name, visible} of data.filter(({name}) => name !== undefined)) {
      visible === true ? this.hidden.delete(name) : this.hidden.add(name);
    }
  }
}

// Adds a chart to `section`. `build({theme, width, height, ranges})` gives Plotly's {data, layout},
// and `rows()` the same data as a table, headings first. With `followsZoom`, it is built again for
// new ranges. Returns {redraw, showAll}; the second also drops the zoom, for data on other scales.
function chart(section, height, build, rows, {onClick, followsZoom} = {}) {
  const name = `${result.command}-${section.id}`;
  const plot = add(section, 'div', {className: 'plot', role: 'img'});
  plot.ariaLabel = section.firstChild.textContent;
  const buttons = add(section, 'div', {className: 'controls'});
  add(buttons, 'button', {className: 'csv', onclick: () => saveCsv(name, rows())}, 'Save CSV');
  if (!window.Plotly) {
    plot.append('No chart: this build of flitcube lacks Plotly.');
    return {redraw() {}, showAll() {}};
  }
  const view = new View();
  const figureOf = (theme, width, height) =>
      view.applyTo(themed(build({theme, width, height, ranges: view.ranges}), theme, height));
  const draw = (theme = darkMode.matches ? DARK : LIGHT) =>
      Plotly.react(plot, {...figureOf(theme, plot.clientWidth, height), config});
  const showAll = () => {
    view.ranges = undefined;
    draw();
  };
  const reset = {name: 'Reset axes', icon: Plotly.Icons.home, click: showAll};
  const config = {
    responsive: true,
    displayModeBar: true,
    displaylogo: false,
    showTips: false,
    showAxisRangeEntryBoxes: false,
    doubleClick: false,
    modeBarButtons: [['zoom2d', 'pan2d', 'zoomIn2d', 'zoomOut2d', reset]],
  };

  // Black on white whatever the theme.
  const saveSvg = () => {
    const size = {width: PAPER_WIDTH, height: Math.min(height, 520)};
    const {data, layout} = figureOf(LIGHT, size.width, size.height);
    const shown = data.filter(({visible}) => visible === true);
    Plotly.downloadImage({data: shown, layout}, {format: 'svg', filename: name, ...size});
  };
  buttons.prepend(element('button', {className: 'svg', onclick: saveSvg}, 'Save SVG'));

  plot.style.height = `${height}px`;
  draw();
  plot.on('plotly_relayout', (change) => {
    if (view.takeLayout(plot, change) && followsZoom) draw();
  });
  plot.on('plotly_restyle', () => view.takeLegend(plot));
  plot.on('plotly_doubleclick', showAll);
  if (onClick) plot.on('plotly_click', ({points: [point]}) => onClick(point));
  darkMode.addEventListener('change', () => draw());
  addEventListener('afterprint', () => draw());
  addEventListener('beforeprint', () => {
    draw(LIGHT);
    for (const svg of plot.querySelectorAll('svg.main-svg')) {
      svg.setAttribute('viewBox', `0 0 ${svg.getAttribute('width')} ${height}`);
    }
  });
  return {redraw: () => draw(), showAll};
}
