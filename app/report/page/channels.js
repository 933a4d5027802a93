// The network with use, stalls or energy on its channels, and its bottleneck; and energy by part.

// Darkens evenly, so it reads without colour vision and in black and white. Reversed on dark.
const HEAT = [[247, 222, 140], [242, 150, 64], [214, 69, 80], [133, 32, 118], [44, 17, 95]];
const DARK_HEAT = [[66, 48, 120], [150, 50, 130], [222, 80, 90], [247, 160, 70], [252, 240, 170]];
const HEAT_STEPS = 24;
const MAX_POINTED_CHANNELS = 2500;
const BOTTLENECK_COLOR = '#00b3d6';

const MEASURES = {
  use: ['use (% of cycles)', ({busy}) => 100 * busy],
  stalls: ['stalls (cycles that flits waited)', ({blocked, starved}) => blocked + starved],
  energy: ['energy on the link (pJ)', ({link_pj}) => link_pj],
};

function heatColor(ramp, share) {
  const at = Math.min(share, 0.9999) * (ramp.length - 1);
  const [low, high] = ramp.slice(Math.floor(at));
  return `rgb(${low.map((value, part) => Math.round(value + (high[part] - value) * (at % 1)))})`;
}

function describeChannel(channel) {
  const energy = 'link_pj' in channel ? `, ${joules(channel.link_pj)}` : '';
  const links = linksBetween(channel);
  const which = links > 1 ? `, link ${channel.nth + 1} of ${links}` : '';
  return `${channelName(channel)}${which}: ${percent(channel.busy)} busy, ${
      counted(channel.flits, 'flit')}, ${counted(MEASURES.stalls[1](channel), 'stall')}${energy}`;
}

// {name, words, channels, nodes, worst}: the channels of a deadlock, or else what the diagnosis
// blames, or else the busiest. `worst` is the one of several that the words name. `channels` come
// busiest first.
function bottleneckOf(channels, inside) {
  if (result.deadlock) {
    const ring = result.deadlock_cycle;
    const words = `Each of the channels ${ring.map(channelName).join(', ')} waits for the next.`;
    return {name: 'deadlock', words, channels: ring, nodes: []};
  }
  if (result.diagnosis?.roots.length > 0) {
    const {roots, where} = result.diagnosis;
    const worst = roots.length > 1 ? roots[0] : undefined;
    const which = worst?.from === worst?.to ? `in node ${worst?.from}` : channelName(worst);
    return {
      name: 'bottleneck',
      words: `The bottleneck is ${where}.${worst ? ` The most loaded is ${which}.` : ''}`,
      worst,
      channels: roots.filter(({from, to}) => from !== to),
      nodes: roots.filter(({from, to}) => from === to).map(({from}) => from),
    };
  }
  const [busiest] = channels;
  if (!busiest?.flits) return {words: 'No flit crossed a link.', channels: [], nodes: []};
  const peers = channels.filter(({busy}) => busy >= 0.99 * busiest.busy).length - 1;
  const words = `The busiest channel is ${channelName(busiest)}, in use for ${
      percent(busiest.busy)} of the cycles${
      peers ? `, with ${show(peers)} more within 1% of it` : ''}.`;
  // Headers alone make an injection channel a little busier than its link.
  if (!(inside?.busy > 1.1 * busiest.busy)) {
    return {name: 'busiest', words, channels: [busiest], nodes: []};
  }
  return {
    name: 'busiest',
    words: `The ${inside.kind} channel of node ${inside.node} is in use for ${
        percent(
            inside.busy)} of the cycles, more than any link. ${words.replace('channel', 'link')}`,
    channels: [busiest],
    nodes: [inside.node],
  };
}

function spanOfActivity() {
  if (result.curve) return ' of the highest stable run';
  if (detail.holdings) return ' of compactions';
  return result.background ? ', with the other traffic’s warm-up and end' : '';
}

function channelsCard() {
  if (!report.channels) return;
  const {columns, rows, count, cycles, inside} = report.channels;
  const channels = rows.map((row) => Object.fromEntries(columns.map((key, at) => [key, row[at]])));
  const bottleneck = bottleneckOf(channels, inside);
  const blamed = new Set(bottleneck.channels.map(channelName));
  const isBlamed = (channel) => blamed.has(channelName(channel));
  say`${[bottleneck.words]}`;

  const cut = count > rows.length ?
      ` The page has only the busiest ${show(rows.length)} of ${show(count)} channels.` :
      '';
  const run = spanOfActivity();
  const section = card(
      'channels', 'The network',
      `Over ${counted(cycles, 'cycle')}${run}. ${bottleneck.words}${cut}`);
  const names = Object.keys(MEASURES).filter((name) => name !== 'energy' || result.energy);
  const controls = add(section, 'div', {className: 'controls'});
  const measure =
      chooser(controls, 'measure', 'Colour by', names.map((name) => [name, name]), () => redraw());
  const most = chooser(
      controls, 'most', 'Draw',
      [[Infinity, 'all'], [1000, 'the top 1,000'], [100, 'the top 100'], [10, 'the top 10']],
      () => redraw());
  if (channels.filter(({flits}) => flits > 0).length > MAX_POINTED_CHANNELS) most.value = 1000;

  const build = ({theme, width, height}) => {
    const drawing = new Drawing(theme, width, height);
    const [title, valueOf] = MEASURES[measure.value];
    const ramp = theme === DARK ? DARK_HEAT : HEAT;
    // The hottest are drawn last, and so on top.
    const hot = channels.filter((each) => valueOf(each) > 0)
                    .sort((a, b) => valueOf(a) - valueOf(b))
                    .slice(-most.value);
    const peak = largest(hot.map(valueOf)) || 1;
    const heatLines =
        (some) => [...groupBy(some, (channel) => Math.round(HEAT_STEPS * valueOf(channel) / peak))]
                      .map(
                          ([step, same]) =>
                              drawing.lines(same, {color: heatColor(ramp, step / HEAT_STEPS)}));
    const pointed = hot.slice(-MAX_POINTED_CHANNELS);
    const scale = {
      color: pointed.map(valueOf),
      cmin: 0,
      cmax: peak,
      colorscale: ramp.map((color, at) => [at / (ramp.length - 1), `rgb(${color})`]),
      colorbar: {title: {text: title, side: 'right'}, thickness: 12, len: 0.8, outlinewidth: 0},
    };
    const color = result.deadlock ? theme.bad : BOTTLENECK_COLOR;
    const spent = result.energy?.by_router_pj;
    return drawing.figure([
      drawing.idleLinks(),
      ...heatLines(hot.filter((channel) => !isBlamed(channel))),
      drawing.halo(bottleneck.channels, bottleneck.name, color),
      ...heatLines(hot.filter(isBlamed)),
      drawing.marks(
          bottleneck.nodes.map((node) => drawing.points[node]),
          {color, opacity: 0.5, size: drawing.nodeSize + 16}, {
            name: `${bottleneck.name}, inside a node`,
            showlegend: bottleneck.nodes.length > 0,
            hoverinfo: 'skip'
          }),
      drawing.ring(bottleneck.worst, 'most loaded'),
      drawing.arrows(pointed, scale, pointed.map(describeChannel)),
      ...drawing.failedLinks(),
      drawing.nodes({about: (node) => spent ? `: ${joules(spent[node])}` : ''}),
    ]);
  };
  const {redraw} = chart(section, Drawing.height(), build, () => [columns, ...rows]);
}

function energyCard() {
  if (!result.energy) return;
  say`The run spends ${'energy.total_pj'}.`;
  const [size, unit] = unitFor(ENERGIES, result.energy.total_pj);
  // Of the figures that have a label, the first is the total.
  const parts = Object.keys(result.energy)
                    .map((key) => `energy.${key}`)
                    .filter((key) => declared(key).label)
                    .slice(1);
  barChart(
      card('energy', 'Energy by part'), 'part', `energy (${unit})`,
      parts.map((key) => [labelOf(key), valueAt(key) / size]));
}
