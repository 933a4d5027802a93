// The network with its paths, and the flits on them at a chosen cycle.

const MAX_DOTTED_LINKS = 1500;
const MAX_LISTED_PATHS = 32;

// The trace comes as columns; a packet's uses follow its route.
function packetsOf({packets, uses}) {
  const rowsOf = (columns) => Object.values(columns)[0].map(
      (_, row) => Object.fromEntries(Object.keys(columns).map((key) => [key, columns[key][row]])));
  const all = rowsOf(packets).map((packet) => ({...packet, uses: []}));
  for (const use of rowsOf(uses)) all[use.packet].uses.push(use);
  return all;
}

const pathOf = ({source, uses}) => [source, ...uses.map(({to}) => to)].join(' → ');

class NetworkView {
  // `colorOf` colours a packet; `held` and `entered` map nodes to the colour of their disc and
  // ring.
  constructor(canvas, {network, result}, {colorOf, held, entered}) {
    Object.assign(this, {canvas, network, colorOf, held, entered, uses: []});
    this.deadlock = result.deadlock_cycle ?? [];
    this.places = networkPlaces(network);
    this.projected = isProjected(network);
  }

  // Links bow to their right, so the two directions, and links along one row, stay apart.
  strokeLink(from, to, bow = this.projected ? 0.06 : 0.14) {
    const [[x0, y0], [x1, y1]] = [this.points[from], this.points[to]];
    const middle = [(x0 + x1) / 2 - bow * (y1 - y0), (y0 + y1) / 2 + bow * (x1 - x0)];
    this.context.beginPath();
    this.context.moveTo(x0, y0);
    this.context.quadraticCurveTo(...middle, x1, y1);
    this.context.stroke();
  }

  strokeByColor(uses) {
    for (const [color, group] of groupBy(uses, (use) => use.color)) {
      this.context.strokeStyle = color;
      for (const {from, to} of group) this.strokeLink(from, to);
    }
  }

  showPackets(packets) {
    this.uses = packets.flatMap((packet) => {
      const color = this.colorOf(packet);
      return packet.uses.map((use) => ({...use, color}));
    });
  }

  oncePerLink(uses) {
    return [...new Map(uses.map((use) => [use.from * this.network.nodes + use.to, use])).values()];
  }

  // What does not change with time is drawn once: links and paths below the flits, nodes above.
  prepare() {
    const margin = this.projected ? 0.2 : 0.5 + 0.04 * largest(this.places.flat());
    Object.assign(this, fitPlaces(this.canvas, this.places, margin, 1.7));
    this.radius = Math.max(1, Math.min(14, this.units[1] * (this.projected ? 0.11 : 0.3)));
    this.below = this.layer(() => this.drawLinks());
    this.above = this.layer(() => this.drawNodes());
  }

  layer(draw) {
    this.clear();
    this.context.save();
    draw();
    this.context.restore();
    const copy = element('canvas', {width: this.canvas.width, height: this.canvas.height});
    copy.getContext('2d').drawImage(this.canvas, 0, 0);
    return copy;
  }

  clear() {
    this.context.clearRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
  }

  drawLinks() {
    const {context, network} = this;
    context.strokeStyle = themeColor(network.nodes > 32 ? 'line' : 'idle');
    const used = this.oncePerLink(this.uses);
    const covered = new Set(used.flatMap(({from, to}) => [`${from} ${to}`, `${to} ${from}`]));
    for (const [from, to] of network.links) {
      if (!covered.has(`${from} ${to}`)) this.strokeLink(from, to, this.projected ? 0 : undefined);
    }
    context.lineWidth = Math.max(2, this.radius / 3);
    this.strokeByColor(this.deadlock.map((link) => ({...link, color: themeColor('bad')})));
    // The more paths there are, the fainter each, so that those in use stand out.
    context.globalAlpha = Math.max(0.06, Math.min(0.4, 6 / Math.sqrt(used.length)));
    context.lineWidth = Math.max(1, this.radius / 6);
    this.strokeByColor(used);
  }

  drawNodes() {
    const {context, radius} = this;
    const [surface, ink, idle] = ['card', 'ink', 'idle'].map(themeColor);
    const labelled = radius >= 8;
    Object.assign(context, {
      textAlign: 'center',
      textBaseline: 'middle',
      font: `600 ${Math.max(9, 0.85 * radius)}px system-ui, sans-serif`
    });
    this.points.forEach(([x, y], node) => {
      context.beginPath();
      const plain = !labelled && !this.held.has(node) && !this.entered.has(node);
      context.arc(x, y, plain ? radius / 3 : radius, 0, 2 * Math.PI);
      context.fillStyle = this.held.get(node) ?? (plain ? idle : surface);
      context.strokeStyle = this.entered.get(node) ?? this.held.get(node) ?? idle;
      context.lineWidth = this.entered.has(node) ? Math.max(1.5, radius / 4) : 1;
      context.fill();
      context.stroke();
      context.fillStyle = this.held.has(node) ? '#fff' : ink;
      if (labelled) context.fillText(node, x, y + 0.5);
    });
  }

  // Returns the number of channels in use. `phase` moves the dots along.
  draw(cycle, phase) {
    const {context, canvas} = this;
    const busy =
        this.oncePerLink(this.uses.filter(({first, last}) => first <= cycle && cycle <= last));
    this.clear();
    context.drawImage(this.below, 0, 0, canvas.clientWidth, canvas.clientHeight);
    context.save();
    if (busy.length <= MAX_DOTTED_LINKS) {
      context.lineWidth = Math.max(2.5, this.radius / 2.2);
      context.lineCap = 'round';
      context.setLineDash([0, 2.6 * context.lineWidth]);
      context.lineDashOffset = -phase * context.lineWidth;
    }
    this.strokeByColor(busy);
    context.restore();
    context.drawImage(this.above, 0, 0, canvas.clientWidth, canvas.clientHeight);
    return busy.length;
  }
}

// Play, step and a slider over cycles 0 to `end`. Returns the function that draws again.
function addPlayer(controls, start, end, draw) {
  let cycle = start;
  let frame;
  const redraw = (phase = cycle) => {
    slider.value = Math.floor(cycle);
    clock.value = `cycle ${show(Math.floor(cycle))} of ${show(end)}`;
    draw(Math.floor(cycle), phase);
  };
  const pauseAt = (at) => {
    cancelAnimationFrame(frame);
    frame = undefined;
    play.textContent = 'Play';
    cycle = Math.min(Math.max(Math.floor(at), 0), end);
    redraw();
  };
  const advanceFrom = (before) => {
    frame = requestAnimationFrame((now) => {
      cycle += Math.max(now - before, 0) / 1000 * speed.value;
      if (cycle >= end) return pauseAt(end);
      redraw(now / 110);
      advanceFrom(now);
    });
  };
  const toggle = () => {
    if (frame) return pauseAt(cycle);
    if (cycle >= end) cycle = 0;
    play.textContent = 'Pause';
    advanceFrom(performance.now());
  };
  const play = add(controls, 'button', {id: 'play', onclick: toggle}, 'Play');
  add(controls, 'button', {id: 'back', onclick: () => pauseAt(cycle - 1)}, '−1');
  add(controls, 'button', {id: 'forward', onclick: () => pauseAt(cycle + 1)}, '+1');
  const slider = add(controls, 'input', {
    id: 'cycle',
    type: 'range',
    min: 0,
    max: end,
    ariaLabel: 'Cycle',
    oninput: () => pauseAt(+slider.value)
  });
  const clock = add(controls, 'output', {id: 'clock'});
  const speed = chooser(
      controls, 'speed', 'Speed',
      [[end / 10, 'all in 10 s'], [50, '50 cycles/s'], [5, '5 cycles/s']]);
  return redraw;
}

// A cycle at which to open the page: the middle of the longest use of a channel.
function livelyCycle(packets) {
  const longest =
      packets.flatMap(({uses}) => uses)
          .reduce((a, b) => b.last - b.first > a.last - a.first ? b : a, {first: 0, last: -1});
  return Math.max(0, Math.floor((longest.first + longest.last) / 2));
}

// `style` is NetworkView's. Its `senders` may give one name to the nodes that are chosen together.
function networkCard(report, packets, note, style) {
  const cut =
      report.trace.truncated ? ` Only the first ${show(packets.length)} packets are shown.` : '';
  const dead = report.result.deadlock ? ' The channels of the deadlock are red.' : '';
  const section = card('network', 'Flits on the network', note + cut + dead);
  const controls = add(section, 'div', {className: 'controls'});
  const canvas = canvasIn(section, report.network.nodes > 16 ? 560 : 380, 'The network');
  const [busy, listed] =
      ['busy', 'paths'].map((id) => add(section, 'p', {id, className: 'readout'}));
  const senderOf = (node) => style.senders?.get(node) ?? `node ${node}`;
  const bySender =
      groupBy(packets.toSorted((a, b) => a.source - b.source), ({source}) => senderOf(source));
  let pathIndex;
  const colorOf = (packet) =>
      pathIndex ? seriesColor(pathIndex.get(pathOf(packet))) : style.colorOf(packet);
  const view = new NetworkView(canvas, report, {...style, colorOf});

  const end = largest(packets.map(({delivered}) => delivered));
  const redraw = addPlayer(controls, livelyCycle(packets), end, (cycle, phase) => {
    busy.textContent = `Channels in use: ${show(view.draw(cycle, phase))}.`;
  });
  const update = () => {
    const chosen = bySender.get(source.value);
    const paths = distinct((chosen ?? []).map(pathOf));
    pathIndex = chosen && new Map(paths.map((path, index) => [path, index]));
    listed.textContent = chosen ? paths.slice(0, MAX_LISTED_PATHS).join('; ') +
            (paths.length > MAX_LISTED_PATHS ? '; …' : '') :
                                  'Click a sending node to see its paths alone.';
    view.showPackets(chosen ?? packets);
    view.prepare();
    redraw();
  };
  const senders = [...bySender.keys()].map((name) => [name, name]);
  const source = chooser(controls, 'source', 'From', [['', 'all nodes'], ...senders], update);
  canvas.onclick = (event) => {
    const sender = senderOf(nearestNode(view.points, event, 2 * view.radius + 4));
    source.value = bySender.has(sender) ? sender : '';
    update();
  };
  keepDrawn(canvas, update);
}
