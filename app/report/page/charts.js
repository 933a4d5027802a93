// Everything with axes is a Chart.js chart.

function applyTheme() {
  Chart.defaults.color = themeColor('muted');
  Chart.defaults.borderColor = themeColor('line');
  for (const each of Object.values(Chart.instances)) each.update();
}

Chart.defaults.animation = false;
Chart.defaults.locale = 'en-US';
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.labels.boxWidth = 12;
// Axes copy their defaults when they are made, so theirs must be functions to follow the theme.
Chart.defaults.scale.ticks.color = Chart.defaults.scale.title.color = () => Chart.defaults.color;
Chart.defaults.scale.grid.color = Chart.defaults.scale.grid.borderColor = () =>
    Chart.defaults.borderColor;
applyTheme();
darkMode.addEventListener('change', applyTheme);

const axis = (text, more = {}) => ({type: 'linear', title: {display: true, text}, ...more});

function chart(parent, height, config) {
  return new Chart(
      canvasIn(parent, height, parent.closest('section').querySelector('h2').textContent), config);
}

// An axis with one row for each name; row r spans r - 0.5 to r + 0.5.
function rowAxis(title, count, nameOf = show) {
  return axis(title, {
    min: -0.5,
    max: count - 0.5,
    grid: {display: false},
    ticks: {
      precision: 0,
      includeBounds: false,
      maxTicksLimit: 33,
      callback: (row) => Number.isInteger(row) ? nameOf(row) : null
    },
  });
}

function verticalLine({ctx, chartArea, scales}, x, dash = []) {
  const pixel = scales.x.getPixelForValue(x);
  if (pixel < chartArea.left || pixel > chartArea.right) return;
  ctx.setLineDash(dash);
  ctx.beginPath();
  ctx.moveTo(pixel, chartArea.top);
  ctx.lineTo(pixel, chartArea.bottom);
  ctx.stroke();
}

// The lines of `series`, each {label, color, points: [{x, y, error, hollow}]}, with a band of
// ± error.
function bandedLines(series) {
  return series.flatMap(({label, color, points}) => {
    const edge = (sign, fill) => ({
      band: label,
      fill,
      showLine: true,
      borderWidth: 0,
      pointRadius: 0,
      pointHitRadius: 0,
      backgroundColor: `${color}38`,
      data: points.map(({x, y, error}) => ({x, y: Math.max(0, y + sign * (error || 0))})),
    });
    const line = {
      label,
      data: points,
      showLine: true,
      borderWidth: 2,
      borderColor: color,
      pointRadius: 3.5,
      backgroundColor: color,
      pointBackgroundColor: points.map(({hollow}) => hollow ? 'transparent' : color),
    };
    return [line, edge(-1, false), edge(1, '-1')];
  });
}

function bandedChart(parent, series, scales) {
  const isLine = ({datasetIndex}, data) => !('band' in data.datasets[datasetIndex]);
  const toggleWithBand = (event, {datasetIndex}, {chart: owner}) => {
    const visible = !owner.isDatasetVisible(datasetIndex);
    for (const part of range(3)) owner.setDatasetVisibility(datasetIndex + part, visible);
    owner.update();
  };
  const describe = ({dataset, raw}) => `${dataset.label}: ${show(raw.y)}${
      raw.error ? ` ± ${show(raw.error)}` : ''} at ${show(raw.x)}`;
  return chart(parent, 340, {
    type: 'scatter',
    data: {datasets: bandedLines(series)},
    options: {
      scales,
      plugins: {
        legend: {display: series.length > 1, labels: {filter: isLine}, onClick: toggleWithBand},
        tooltip: {filter: (item) => isLine(item, item.chart.data), callbacks: {label: describe}},
      },
    },
  });
}

function drawBoxes({ctx, chartArea, scales: {x, y}}, boxes, thinnest) {
  for (const box of boxes) {
    if (box.x1 < x.min || box.x0 > x.max) continue;
    const left = Math.max(x.getPixelForValue(box.x0), chartArea.left);
    const width = Math.min(x.getPixelForValue(box.x1), chartArea.right) - left;
    const ends = [y.getPixelForValue(box.y0), y.getPixelForValue(box.y1)];
    const height = Math.abs(ends[0] - ends[1]);
    const withGap = (size) => size > 4 ? size - 1 : Math.max(size, thinnest);
    ctx.fillStyle = box.color;
    ctx.fillRect(left, Math.min(...ends), withGap(width), withGap(height));
  }
}

function drawMarks(owner, marks) {
  const {ctx, chartArea, scales: {x}} = owner;
  ctx.strokeStyle = ctx.fillStyle = themeColor('ink');
  for (const mark of marks.filter((at) => at >= x.min && at <= x.max)) {
    if (marks.length <= 50 || x.max - x.min < (marks.at(-1) - marks[0]) / 10) {
      verticalLine(owner, mark, [3, 3]);
    }
    ctx.fill(new Path2D(`M${x.getPixelForValue(mark)} ${chartArea.top} l-4 -8 h8 z`));
  }
}

function addZoom(parent, owner) {
  const {x} = owner.options.scales;
  const whole = [x.min, x.max];
  const zoomTo = (ends) => {
    [owner.options.scales.x.min, owner.options.scales.x.max] = ends;
    reset.disabled = ends === whole;
    owner.update();
  };
  const reset = element('button', {disabled: true, onclick: () => zoomTo(whole)}, 'Show all');
  add(parent, 'div', {className: 'controls'}, reset,
      element('label', {}, 'Drag across the chart to zoom in.'));
  owner.canvas.style.cursor = 'crosshair';
  owner.canvas.onpointerdown = (down) => {
    owner.canvas.setPointerCapture(down.pointerId);
    owner.canvas.onpointerup = (up) => {
      const {scales: {x: scale}} = owner;
      const valueAt = ({offsetX}) =>
          Math.min(Math.max(scale.getValueForPixel(offsetX), scale.min), scale.max);
      const ends = [valueAt(down), valueAt(up)].sort((a, b) => a - b);
      if (Math.abs(up.offsetX - down.offsetX) > 4 && ends[0] < ends[1]) zoomTo(ends);
    };
  };
}

// Rectangles {x0, x1, y0, y1, color} on two axes: timelines and heat maps. `marks` are places on
// the x axis, `thinnest` is in pixels, and `describe` words the box under the pointer.
function boxChart(parent, height, {boxes, marks = [], thinnest = 0.6, x, y, describe}) {
  const afterDatasetsDraw = (owner) => {
    owner.ctx.save();
    drawBoxes(owner, boxes, thinnest);
    drawMarks(owner, marks);
    owner.ctx.restore();
  };
  const made = chart(parent, height, {
    type: 'scatter',
    data: {datasets: []},
    options: {
      events: [],
      layout: {padding: {top: 10}},
      scales: {x: {ticks: {includeBounds: false}, ...x}, y},
      plugins: {legend: {display: false}},
    },
    plugins: [{afterDatasetsDraw}],
  });
  addZoom(parent, made);
  const readout = add(parent.lastChild, 'span', {className: 'pointed'});
  made.canvas.onpointermove = ({offsetX, offsetY}) => {
    const at = [made.scales.x.getValueForPixel(offsetX), made.scales.y.getValueForPixel(offsetY)];
    const box = boxes.find((b) => b.x0 <= at[0] && at[0] < b.x1 && b.y0 <= at[1] && at[1] < b.y1);
    readout.textContent = box ? describe(box) : '';
  };
}
