// The traces that draw a network, for the cards that colour its channels or play its packets.

// Past these, idle links would only grey the picture, plain nodes slow it, and arrows clutter it.
const MAX_IDLE_LINKS = 1100;
const MAX_PLAIN_NODES = 4096;
const MAX_ARROWS = 400;

const channelName = ({from, to}) => `${from} → ${to}`;
const linkName = ({from, to}) => `${from}–${to}`;
const lengthOf = (run) => run.phases?.migrate ?? run.cycles ?? 0;

// Of the run that the page is about, as link deaths count it. Other traffic may outlast a move.
function lastCycle() {
  const observed = (report.channels?.cycles ?? 0) - report.streams.origin;
  return Math.max(observed, lengthOf(result));
}

let shapeOfNetwork;
let linksOfPairs;

// How many parallel links join the two nodes.
function linksBetween({from, to}) {
  linksOfPairs ??= groupBy(network.links, String);
  return linksOfPairs.get(`${Math.min(from, to)},${Math.max(from, to)}`)?.length ?? 1;
}

class Drawing {
  static height = () => network.nodes > 64? 700: network.nodes > 16? 580: 420;

  constructor(theme, width, height) {
    const {points, bow = () => 0} = shapeOfNetwork ??= networkShape();
    const bowOf = ([from, to]) =>
        bow(points[to][0] - points[from][0], points[to][1] - points[from][1]);
    // A large network comes without its links, and those of node 0 bow as far as any.
    const links = network.links.length ?
        network.links :
        range(network.address_bits ?? 0).map((bit) => [0, 2 ** bit]);
    const room = 0.5 + largest(links.map(bowOf));
    const ranges = [0, 1].map((side) => {
      const values = points.map((point) => point[side]);
      return [smallest(values) - room, room - smallest(values.map((value) => -value))];
    });
    // Less the colour bar and the legend.
    const unit = smallest([width - 110, height - 70].map(
        (pixels, side) => pixels / (ranges[side][1] - ranges[side][0])));
    Object.assign(this, {theme, points, bow, ranges, unit});
    this.nodeSize = Math.max(3, Math.min(26, unit * (unit < 45 ? 0.55 : 0.45)));
    this.lineWidth = Math.max(1, Math.min(3.5, unit / 14));
  }

  // A channel keeps to its right, so the two directions of a link stay apart. Parallel links lie
  // side by side, and a channel that does not say which it is runs along their middle.
  pointOn({from, to, nth}, share, keepsRight = true) {
    const [[x0, y0], [x1, y1]] = [this.points[from], this.points[to]];
    const [dx, dy] = [x1 - x0, y1 - y0];
    const beside = nth === undefined ? 0 : nth - (linksBetween({from, to}) - 1) / 2;
    const lane =
        ((keepsRight ? 0.9 : 0) + 5 * beside * Math.sign(to - from)) * this.lineWidth / this.unit;
    const swerve = this.bow(dx, dy) * (1 - Math.abs(2 * share - 1) ** 3);
    const aside = (lane + swerve) / (Math.hypot(dx, dy) || 1);
    return [x0 + share * dx - aside * dy, y0 + share * dy + aside * dx].map((at) => +at.toFixed(3));
  }

  lines(channels, line, more = {}, keepsRight = true) {
    const shapes = channels.map((channel) => {
      const [[x0, y0], [x1, y1]] = [this.points[channel.from], this.points[channel.to]];
      const shares = this.bow(x1 - x0, y1 - y0) ? [0, 0.06, 0.2, 0.5, 0.8, 0.94, 1] : [0, 1];
      return shares.map((share) => this.pointOn(channel, share, keepsRight));
    });
    return {
      ...outlines(shapes),
      showlegend: 'name' in more && channels.length > 0,
      line: {width: this.lineWidth, shape: 'spline', ...line},
      ...more,
    };
  }

  marks(points, marker, more = {}) {
    const [x, y] = [0, 1].map((side) => points.map((point) => point[side]));
    return {
      type: 'scatter',
      mode: 'markers',
      hoverinfo: 'text',
      showlegend: false,
      x,
      y,
      marker,
      ...more
    };
  }

  // Something to point at on each channel, which also shows its direction.
  arrows(channels, marker, hovertext) {
    const angle = channels.map(({from, to}) => {
      const [[x0, y0], [x1, y1]] = [this.points[from], this.points[to]];
      return Math.round(Math.atan2(x1 - x0, y0 - y1) * 180 / Math.PI);
    });
    const size = channels.length > MAX_ARROWS ? this.lineWidth : 3 * this.lineWidth + 2;
    return this.marks(
        channels.map((channel) => this.pointOn(channel, 0.6)),
        {symbol: 'triangle-up', angle, size, line: {width: 0}, ...marker}, {hovertext});
  }

  idleLinks() {
    const links = network.links.length > MAX_IDLE_LINKS ? [] : network.links;
    const color = links.length > 100 ? this.theme.line : this.theme.idle;
    const each = [...groupBy(links, String).values()].flatMap(
        (parallel) => parallel.map(([from, to], nth) => ({from, to, nth})));
    return this.lines(each, {color, width: 1}, {}, false);
  }

  // Those that are down in `cycle`.
  failedLinks(cycle = lastCycle()) {
    const failed = network.failed.filter((link) => (link.cycle ?? -Infinity) <= cycle);
    const hovertext = failed.map(
        (link) => `${linkName(link)} ${
            link.cycle === null ? 'has failed' : `dies in cycle ${show(link.cycle)}`}`);
    return [
      this.lines(failed, {color: this.theme.bad, width: 1.5, dash: 'dot'}, {}, false),
      this.marks(
          failed.map((link) => this.pointOn(link, 0.5, false)),
          {symbol: 'x', size: 14, color: this.theme.bad, line: {width: 1, color: this.theme.card}},
          {name: 'failed link', showlegend: failed.length > 0, hovertext}),
    ];
  }

  // Round the arrow of a channel, or round the node that it is inside.
  ring(channel, name) {
    const isInside = channel?.from === channel?.to;
    const points =
        channel ? [isInside ? this.points[channel.from] : this.pointOn(channel, 0.6)] : [];
    const size = isInside ? this.nodeSize + 20 : 3 * this.lineWidth + 18;
    return this.marks(
        points, {symbol: 'circle-open', size, color: this.theme.ink, line: {width: 2}},
        {name, showlegend: points.length > 0, hoverinfo: 'skip'});
  }

  // A disc round each node of `shares`, which grows to its full size at 1.
  gauges(shares) {
    const size = [...shares.values()].map((share) => this.nodeSize * (1 + share) + 6 * share);
    return this.marks(
        [...shares.keys()].map((node) => this.points[node]),
        {size, color: seriesColor(2), opacity: 0.35, line: {width: 0}},
        {name: 'share received', showlegend: true, hoverinfo: 'skip'});
  }

  // A broad stroke, to go under the channels.
  halo(channels, name, color) {
    return this.lines(channels, {color, width: 3 * this.lineWidth + 6}, {name, opacity: 0.4});
  }

  // `held` and `entered` map nodes to the colour of their disc and ring. Switches are squares.
  nodes({held = new Map(), entered = new Map(), about = () => ''} = {}) {
    const {theme, nodeSize} = this;
    const isPlain = (node) => !held.has(node) && !entered.has(node);
    const all = network.nodes <= MAX_PLAIN_NODES ? range(network.nodes) :
                                                   distinct([...held.keys(), ...entered.keys()]);
    const isSwitch = (node) => node >= network.endpoints;
    // A few switches among many endpoints have room to be larger.
    const switches = network.nodes - network.endpoints;
    const switchSize = Math.max(nodeSize, switches > 0 && switches <= 64 ? 18 : 0);
    const sizeOf = (node) => {
      if (isSwitch(node)) return switchSize;
      return isPlain(node) && nodeSize < 14 ? Math.max(2, nodeSize / 3) : nodeSize;
    };
    const marker = {
      size: all.map(sizeOf),
      opacity: 1,
      symbol: all.map((node) => isSwitch(node) ? 'square' : 'circle'),
      color: all.map((node) => held.get(node) ?? theme.card),
      line: {
        color: all.map((node) => entered.get(node) ?? held.get(node) ?? GREY),
        width: all.map((node) => isPlain(node) ? 1 : Math.max(1.2, nodeSize / 8)),
      },
    };
    return this.marks(all.map((node) => this.points[node]), marker, {
      mode: switchSize >= 14 ? 'markers+text' : 'markers',
      customdata: all,
      text: all.map((node) => sizeOf(node) >= 14 ? String(node) : ''),
      textfont: {
        size: Math.max(8, 0.48 * nodeSize),
        color: all.map((node) => held.has(node) ? '#fff' : theme.ink),
      },
      hovertext: all.map((node) => `${isSwitch(node) ? 'Switch' : 'Node'} ${node}${about(node)}`),
    });
  }

  figure(data) {
    const xaxis = {visible: false, range: [...this.ranges[0]]};
    const yaxis = {visible: false, range: this.ranges[1].toReversed(), scaleanchor: 'x'};
    return {data, layout: {xaxis, yaxis, showlegend: true}};
  }
}
