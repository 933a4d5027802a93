// The pages of migrate, compact and send.

const UNMOVED_COLOR = '#7c8698';

const shortened = (text, length) => text.length > length ? `${text.slice(0, length - 1)}…` : text;

// A job is one rectangle if its cells fill one, and otherwise a rectangle for each cell.
function rectanglesOf(nodes, points, [width, height]) {
  const around =
      ([x0, y0], [x1, y1]) => [x0 - width / 2, y0 - height / 2, x1 - x0 + width, y1 - y0 + height];
  const whole = around(points[nodes[0]], points[nodes.at(-1)]);
  const isFilled = Math.round(whole[2] * whole[3] / (width * height)) === nodes.length;
  return isFilled ? [whole] : nodes.map((node) => around(points[node], points[node]));
}

function drawCell(context, [x, y, width, height], color, label) {
  const gap = Math.min(2, height / 8);
  context.fillStyle = color;
  context.fillRect(x + gap / 2, y + gap / 2, width - gap, height - gap);
  const letters = Math.floor((width - 4) / 6);
  if (height < 14 || letters < Math.min(8, label.length)) return;
  Object.assign(context, {
    textAlign: 'center',
    textBaseline: 'middle',
    fillStyle: '#fff',
    font: '600 11px system-ui, sans-serif'
  });
  context.fillText(shortened(label, letters), x + width / 2, y + height / 2 + 0.5, width - 4);
}

// `jobs` are {job, nodes, color}, and may name their `partition`.
function layoutCard({network}, id, title, note, jobs) {
  const section = card(id, title, note, 'half');
  const canvas = canvasIn(section, network.nodes > 16 ? 290 : 170, title);
  const readout = add(section, 'p', {className: 'readout'});
  const owners = new Map(jobs.flatMap((job) => job.nodes.map((node) => [node, job])));
  const places = gridPlaces(network, 0);
  keepDrawn(canvas, () => {
    const {context, points, units} = fitPlaces(canvas, places, 0.5, 2);
    const free = themeColor('line');
    for (const node of range(network.nodes).filter((each) => !owners.has(each))) {
      drawCell(context, rectanglesOf([node], points, units)[0], free, '');
    }
    for (const {job, nodes, color} of jobs) {
      for (const rectangle of rectanglesOf(nodes, points, units))
        drawCell(context, rectangle, color, job);
    }
    canvas.onpointermove = (event) => {
      const node = nearestNode(points, event, units[0]);
      const owner = owners.get(node);
      readout.textContent = node === undefined ?
          '' :
          `Node ${node}: ${owner?.job ?? 'free'}${
              owner?.partition ? ` on ${owner.partition}` : ''}`;
    };
  });
}

// `rows` are {name, text, color, start, end}.
function timelineCard(title, rowTitle, note, rows) {
  if (rows.length === 0) return;
  const boxes =
      rows.map((row, at) => ({...row, x0: row.start, x1: row.end, y0: at - 0.4, y1: at + 0.4}));
  boxChart(card('timeline', title, note), Math.min(100 + 18 * rows.length, 420), {
    boxes,
    x: axis('cycle', {min: 0, max: Math.max(1, largest(rows.map(({end}) => end)))}),
    y: {
      ...rowAxis(rowTitle, rows.length, (row) => shortened(rows[row]?.name ?? '', 24)),
      reverse: true
    },
    describe: ({text, start, end}) => `${text}: cycles ${show(start)} to ${show(end)}`,
  });
}

function strategiesCard(strategies) {
  const section =
      card('strategies', 'Strategies side by side', 'The same move, simulated with each.');
  chart(section, 70 + 32 * strategies.length, {
    type: 'bar',
    data: {
      labels: strategies.map(({strategy}) => strategy),
      datasets: [{
        label: 'cycles',
        data: strategies.map(({cycles}) => cycles),
        backgroundColor: seriesColor(0)
      }],
    },
    options: {
      indexAxis: 'y',
      scales: {x: axis('cycles'), y: {grid: {display: false}}},
      plugins: {legend: {display: false}},
    },
  });
  const fastest = Math.min(...strategies.map(({cycles}) => cycles));
  table(
      section, ['strategy', 'cycles', 'time', 'against the fastest', 'paths', 'blocked cycles'],
      strategies.map(
          (s) =>
              [s.strategy, s.cycles, duration(s.seconds),
               `${show(fastest ? s.cycles / fastest : 1)}×`, s.paths, s.blocked_cycles]));
}

// One row a sending node, from its first packet to the delivery of its last.
function senderRows(packets, colorOf) {
  return [...groupBy(packets, ({source}) => source)]
      .sort(([a], [b]) => a - b)
      .map(([node, sent]) => ({
             name: String(node),
             text: `Node ${node}`,
             color: colorOf(sent[0]),
             start: sent.reduce((first, {created}) => Math.min(first, created), Infinity),
             end: largest(sent.map(({delivered}) => delivered)),
           }));
}

const MOVE_NOTE =
    'Discs are the old places and rings the new. Dots run on the channels in use.';

function migratePage(report) {
  const {result, detail: {moves}} = report;
  figures([
    ['Cycles', result.cycles], ['Time', result.seconds, duration],
    ['Nodes moved', result.nodes_moved], ['Paths', result.paths],
    ['Blocked cycles', result.blocked_cycles], ['Bytes verified', result.bytes_verified]
  ]);
  const packets = packetsOf(report.trace);
  const colorsAt = (end) => new Map(moves.map((move, index) => [move[end], seriesColor(index)]));
  const held = colorsAt('from');
  // Background traffic carries no bytes from memory.
  const isImage = ({bytes}) => bytes > 0;
  const colorOf = (packet) =>
      isImage(packet) ? held.get(packet.source) ?? seriesColor(packet.source) : UNMOVED_COLOR;
  networkCard(report, packets, MOVE_NOTE, {colorOf, held, entered: colorsAt('to')});
  if (result.strategies) strategiesCard(result.strategies);
  for (const [id, title, end] of [['before', 'Before', 'from'], ['after', 'After', 'to']]) {
    layoutCard(
        report, id, title, 'A cell for each node. An image is named for the node that it left.',
        moves.map(
            (move) => ({job: String(move.from), nodes: [move[end]], color: held.get(move.from)})));
  }
  timelineCard(
      'Timeline of moves', 'sending node',
      'From a node’s first packet to the delivery of its last.',
      senderRows(packets.filter(isImage), colorOf));
}

function compactPage(report) {
  const {result} = report;
  figures([
    ['Cycles', result.cycles], ['Time', result.seconds, duration],
    ['Jobs moved', result.jobs_moved],
    [
      'Largest free partition', `${show(result.largest_free_before)} → ${show(result.largest_free)}`
    ],
    ['Blocked cycles', result.blocked_cycles], ['Bytes verified', result.bytes_verified]
  ]);
  const colors = new Map(result.moves.map(({job}, index) => [job, seriesColor(index)]));
  const colored = (layout) => layout.map(({job, partition}) => ({
                                           job,
                                           partition,
                                           nodes: nodesOf(report, partition),
                                           color: colors.get(job) ?? UNMOVED_COLOR
                                         }));
  layoutCard(
      report, 'before', 'Before', 'Jobs that move are in colour.', colored(result.layout_before));
  layoutCard(report, 'after', 'After', 'Empty cells are free nodes.', colored(result.layout));

  const byNode = (end, valueOf) => new Map(result.moves.flatMap(
      (move) => nodesOf(report, move[end]).map((node) => [node, valueOf(move.job)])));
  const [held, entered] = ['from', 'to'].map((end) => byNode(end, (job) => colors.get(job)));
  networkCard(report, packetsOf(report.trace), MOVE_NOTE, {
    colorOf: ({source}) => held.get(source) ?? UNMOVED_COLOR,
    held,
    entered,
    senders: byNode('from', (job) => `job ${job}`),
  });
  timelineCard(
      'Timeline of moves', 'job',
      'From the start of a job’s move until its last image is in place.',
      result.moves.map((move) => ({
                         ...move,
                         name: move.job,
                         color: colors.get(move.job),
                         text: `${move.job}, ${move.from} → ${move.to}`
                       })));
  table(
      card('moves', 'Moves', ''), ['job', 'from', 'to', 'start', 'end'],
      result.moves.map(({job, from, to, start, end}) => [job, from, to, start, end]));
}

function sendPage(report) {
  const {result} = report;
  figures([
    ['Cycles', result.cycles], ['Packets', result.packets?.length],
    ['Blocked cycles', result.blocked_cycles]
  ]);
  const packets = packetsOf(report.trace);
  const held = new Map(
      distinct(packets.map(({source}) => source)).map((node, at) => [node, seriesColor(at)]));
  const colorOf = ({source}) => held.get(source);
  networkCard(
      report, packets, 'Dots run on the channels that a packet is crossing.',
      {colorOf, held, entered: new Map()});
  timelineCard(
      'Timeline of packets', 'packet', 'From creation to delivery.',
      packets.toSorted((a, b) => a.created - b.created)
          .map((packet) => ({
                 name: `${packet.source} → ${packet.target}`,
                 text: pathOf(packet),
                 color: colorOf(packet),
                 start: packet.created,
                 end: packet.delivered,
               })));
}
