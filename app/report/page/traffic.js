// The page of traffic.

const MAX_BARS = 60;
const LOAD = 'offered load (flits per node per cycle)';
// Rises evenly in lightness, so it reads without colour vision and on either background.
const HEAT = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

function heatColor(share) {
  const at = Math.min(share, 0.9999) * (HEAT.length - 1);
  const [low, high] = HEAT.slice(Math.floor(at));
  return `rgb(${low.map((value, part) => Math.round(value + (high[part] - value) * (at % 1)))})`;
}

// Near saturation latency grows by orders of magnitude, which would flatten the rest.
function latencyAxis(title, values) {
  const peak = largest(values);
  const isSteep = values.some((value) => value > 0 && 30 * value < peak);
  const afterBuildTicks = (scale) => {
    scale.ticks = scale.ticks.filter(({value}) => /^[125]e/.test(value.toExponential()));
  };
  return axis(title, isSteep ? {type: 'logarithmic', afterBuildTicks} : {beginAtZero: true});
}

function curveCards(curve) {
  const sorted = curve.toSorted((a, b) => a.offered - b.offered);
  const series = (label, pointOf) => [{
    label,
    color: seriesColor(0),
    points: sorted.map((run) => ({x: run.offered, hollow: run.saturated, ...pointOf(run)}))
                .filter(({y}) => y !== null),
  }];
  const x = axis(LOAD, {beginAtZero: true});
  bandedChart(
      card(
          'curve', 'Latency against load', 'With 95% confidence. Hollow points are saturated.',
          'half'),
      series('latency', ({mean, ci95}) => ({y: mean, error: ci95})),
      {x, y: latencyAxis('mean latency (cycles)', sorted.map(({mean}) => mean))});
  bandedChart(
      card(
          'throughput', 'Throughput against load', 'It levels off where the network saturates.',
          'half'),
      series('accepted', ({accepted}) => ({y: accepted})),
      {x, y: axis('accepted load', {beginAtZero: true})});
}

function histogramCard(histogram, latency) {
  const [low, high] = [histogram[0][0], histogram.at(-1)[0]];
  const width = Math.ceil((high - low + 1) / MAX_BARS);
  const bars = range(Math.floor((high - low) / width) + 1)
                   .map((bar) => ({x: low + bar * width + (width - 1) / 2, y: 0}));
  for (const [cycles, count] of histogram) bars[Math.floor((cycles - low) / width)].y += count;

  const afterDatasetsDraw = (owner) => {
    const {ctx, scales, chartArea} = owner;
    ctx.save();
    ctx.strokeStyle = ctx.fillStyle = themeColor('ink');
    ['p50', 'p99'].forEach((name, line) => {
      verticalLine(owner, latency[name], [4, 4]);
      ctx.fillText(
          `${name} ${show(latency[name])}`, scales.x.getPixelForValue(latency[name]) + 5,
          chartArea.top + 12 + 14 * line);
    });
    ctx.restore();
  };
  const note = width === 1 ? 'A bar for each latency.' : `Each bar covers ${show(width)} cycles.`;
  chart(card('histogram', 'Latency distribution', note), 260, {
    type: 'bar',
    data: {
      datasets:
          [{label: 'packets', data: bars, backgroundColor: seriesColor(0), categoryPercentage: 1}]
    },
    options: {
      scales: {
        x: axis('latency (cycles)', {
          offset: false,
          min: 0,
          grid: {display: false},
          ticks: {precision: 0},
          suggestedMax: high + width
        }),
        y: axis('packets')
      },
      plugins: {legend: {display: false}},
    },
    plugins: [{afterDatasetsDraw}],
  });
}

function heatMapCard({nodes, ports}, channels) {
  const peak = largest(channels.map(({use}) => use)) || 1;
  const section =
      card('heat', 'Channel use', 'The share of cycles in which each output carried a flit: 0% ');
  const ramp = `background: linear-gradient(90deg, ${HEAT.map((color) => `rgb(${color})`)})`;
  section.lastChild.append(element('span', {className: 'ramp', style: ramp}), ` ${percent(peak)}`);
  // Where channels are narrower than a pixel, the busiest is drawn last and shows.
  const boxes =
      channels.toSorted((a, b) => a.use - b.use).map((channel) => ({
                                                       channel,
                                                       color: heatColor(channel.use / peak),
                                                       x0: channel.from - 0.5,
                                                       x1: channel.from + 0.5,
                                                       y0: channel.port - 0.5,
                                                       y1: channel.port + 0.5,
                                                     }));
  boxChart(section, Math.min(80 + 24 * ports, 480), {
    boxes,
    x: rowAxis('node', nodes),
    y: rowAxis('output port', ports),
    describe: ({channel: {from, to, use}}) => `${from} → ${to}: ${percent(use)}`,
  });
}

function trafficPage({result, detail, network}) {
  const {latency = {}} = result;
  figures([
    ['Offered', result.offered], ['Accepted', result.accepted],
    ['Goodput (bytes)', result.goodput], ['Fairness', result.fairness?.jain],
    [
      'Mean latency', latency.mean,
      (mean) => show(mean) + (latency.ci95 ? ` ± ${show(latency.ci95)}` : '')
    ],
    ['99th percentile', latency.p99], ['Mean hops', result.hops_mean],
    ['Saturated', result.saturated, (yes) => yes ? 'yes' : result.settled ? 'no' : 'too short to tell']
  ]);
  if (result.diagnosis) card('diagnosis', 'Why it saturates', result.diagnosis.sentences.join(' '));
  if (result.curve) curveCards(result.curve);
  if (detail.histogram?.length) histogramCard(detail.histogram, latency);
  if (detail.channels?.length) heatMapCard(network, detail.channels);
}
