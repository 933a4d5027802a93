// What crossed the network: played on its drawing, on a timeline, and stuck in a deadlock.

const MAX_LISTED_PATHS = 32;

// A stream is the packets that followed one another along one route, or a single packet.
function streamOf([source, target, first, last, hops]) {
  const uses = hops.map(([from, to, first, last]) => ({from, to, first, last: last ?? Infinity}));
  // An endpoint that is plugged into a switch reaches it by no channel of the trace.
  const path = [
    source, ...uses.flatMap(({from, to}) => [from, to]), ...last === null ? [] : [target]
  ].filter((node, at, all) => node !== all[at - 1]);
  return {source, target, first, last, uses, path: path.join(' → ')};
}

const streams = report.streams.rows.map(streamOf);
const stuck = report.streams.stuck.map(streamOf).map((packet, index) => {
  packet.uses.at(-1).last = Infinity;
  return {...packet, color: cyclicColor(index), isStuck: true};
});

const deathMarks = () => network.failed.filter(({cycle}) => cycle !== null)
                             .map((link) => [link.cycle, `${linkName(link)} dies`]);

// The middle of the longest use of a channel.
function livelyCycle() {
  const longest =
      streams.flatMap(({uses}) => uses)
          .reduce((a, b) => b.last - b.first > a.last - a.first ? b : a, {first: 0, last: -1});
  return Math.max(0, Math.floor((longest.first + longest.last) / 2));
}

function limitsOfStreams() {
  const {is_cut: isCut, sender_stride: stride, pause} = report.streams;
  return (isCut ? ` Only the first ${show(streams.length)} packets to arrive are played.` : '') +
      (stride > 1 ? ` Only one sending node in ${stride} is shown.` : '') +
      (pause > 0 ? ` Pauses of up to ${counted(pause, 'cycle')} are not shown.` : '');
}

const oncePerChannel = (uses) => [...new Map(uses.map((use) => [channelName(use), use])).values()];

// `ownerOf(stream)` gives the {name, color} of what it carries. `held` and `entered` are for
// Drawing.nodes(), and `ownerAt(node)` names what a click there chooses.
function playerCard(note, {ownerOf, ownerAt = (node) => `node ${node}`, held, entered}) {
  const all = [...streams, ...stuck].map((stream) => ({...ownerOf(stream), ...stream}));
  if (all.length === 0) return;
  const dead = stuck.length ? ' Stuck packets stay lit, each in a colour of its own.' : '';
  const section = card('network', 'Flits on the network', note + dead + limitsOfStreams());
  const controls = add(section, 'div', {className: 'controls'});
  const byOwner = groupBy(all.toSorted((a, b) => a.source - b.source), ({name}) => name);
  const whole = report.streams.is_cut ? 0 : result.phases?.migrate ?? result.cycles ?? 0;
  const stop =
      stuck.length && result.background ? report.channels.cycles - report.streams.origin : whole;
  const end = largest(
      [stop, ...streams.map(({last}) => last), ...stuck.map(({uses}) => uses.at(-1).first)]);
  const now = addPlayer(controls, stuck.length ? end : livelyCycle(), end, () => update());
  const owner = chooser(
      controls, 'source', 'Show', [['', 'everything'], ...[...byOwner.keys()].map((n) => [n, n])],
      () => choose());

  let [uses, routes, busy, drawn] = [[], [], [], ''];
  const build = (theme, width, height) => {
    const drawing = new Drawing(theme, width, height);
    const byColor = (channels, line, more) => [...groupBy(channels, ({color}) => color)].map(
        ([color, same]) => drawing.lines(same, {color, ...line}, more));
    // The more paths there are, the fainter each, so that those in use stand out.
    const opacity = Math.max(0.08, Math.min(0.35, 5 / Math.sqrt(routes.length)));
    const arrows = busy.length > MAX_ARROWS ? [] : busy;
    return drawing.figure([
      drawing.idleLinks(),
      drawing.halo(result.deadlock_cycle ?? [], 'deadlock', theme.bad),
      ...byColor(routes, {width: Math.max(1, drawing.lineWidth / 2)}, {opacity}),
      ...byColor(busy),
      drawing.arrows(
          arrows, {color: arrows.map(({color}) => color)},
          arrows.map((use) => literal(`${channelName(use)}: ${use.name}, on ${use.path}`))),
      ...drawing.failedLinks(now()),
      drawing.nodes({held, entered}),
    ]);
  };
  const rows = () => [
      ['of', 'path', 'from', 'to', 'first_cycle', 'last_cycle'],
      ...uses.map(
          ({name, path, from, to, first, last}) =>
              [name, path.replaceAll(' →', ''), from, to, first, last === Infinity ? null : last]),
  ];
  const redraw = chart(section, Drawing.height(), build, rows, ({customdata: node}) => {
    owner.value = byOwner.has(ownerAt(node)) ? ownerAt(node) : '';
    choose();
  });
  const [count, listed] =
      ['busy', 'paths'].map((id) => add(section, 'p', {id, className: 'readout'}));

  function update() {
    const cycle = now();
    busy = oncePerChannel(uses.filter(({first, last}) => first <= cycle && cycle <= last));
    count.textContent = `Channels in use: ${show(busy.length)}.`;
    const picture = JSON.stringify([
      owner.value, busy.map(({from, to, color}) => [from, to, color]),
      network.failed.map((link) => link.cycle <= cycle)
    ]);
    if (picture !== drawn) redraw();
    drawn = picture;
  }
  function choose() {
    const chosen = byOwner.get(owner.value);
    const paths = new Map(distinct((chosen ?? []).map(({path}) => path)).map((p, at) => [p, at]));
    listed.textContent = chosen ? [...paths.keys()].slice(0, MAX_LISTED_PATHS).join('; ') +
            (paths.size > MAX_LISTED_PATHS ? '; …' : '') :
                                  'Click a sending node to see its paths alone.';
    uses = (chosen ?? all)
               .flatMap(
                   ({uses, name, path, color}) =>
                       uses.map((use) => ({
                                  ...use,
                                  name,
                                  path,
                                  color: chosen ? cyclicColor(paths.get(path)) : color
                                })));
    routes = oncePerChannel(uses);
    update();
  }
  choose();
}

// Each node that sends has a colour. Returns who has which.
function playBySender(note = 'Channels in use are lit in the colour of the sender.') {
  const nodes = distinct([...streams, ...stuck].map(({source}) => source)).sort((a, b) => a - b);
  const held = new Map(nodes.map((node, at) => [node, cyclicColor(at)]));
  const ownerOf = ({source}) => ({name: `node ${source}`, color: held.get(source)});
  playerCard(note, {held, ownerOf});
  return {held, ownerOf};
}

// A row for each owner, with the spans in which any of its packets were in the network.
function streamRows(ownerOf) {
  const owned = streams.map((stream) => ({...stream, ...ownerOf(stream)}));
  return [...groupBy(owned, ({name}) => name)]
      .map(([name, own]) => {
        const spans = [];
        for (const {first, last, color} of own.sort((a, b) => a.first - b.first)) {
          if (first <= spans.at(-1)?.end) {
            spans.at(-1).end = Math.max(spans.at(-1).end, last);
          } else {
            spans.push({start: first, end: last, color, text: name});
          }
        }
        return {name, spans};
      })
      .sort((a, b) => a.name.localeCompare(b.name, 'en', {numeric: true}));
}

function stuckCard() {
  if (stuck.length === 0) return;
  const ring = new Set(result.deadlock_cycle.map(channelName));
  const rows = stuck.map(
      ({source, target, first, path, uses, color}) =>
          [element(
               'span', {}, element('i', {className: 'swatch', style: `background: ${color}`}),
               `${source} → ${target}`),
           first,
           path,
           uses.at(-1).to,
           uses.filter((use) => use.last === Infinity && ring.has(channelName(use)))
               .map(channelName)
               .join(', '),
  ]);
  table(
      card(
          'stuck', 'Stuck packets', 'Those that had entered a link. Others wait at their sources.'),
      ['packet', 'left in cycle', 'path so far', 'head at node', 'holds, of the deadlock'],
      rows.sort((a, b) => (b[4] !== '') - (a[4] !== '')));
}
