// The card that plays the packets of a run, or of any run of --compare, on the network.

const MAX_LISTED_PATHS = 32;
// A node's gauge grows in this many steps, each of which costs a drawing.
const GAUGE_STEPS = 12;

const oncePerChannel = (uses) => [...new Map(uses.map((use) => [channelName(use), use])).values()];

// {label, limits, all, end} for the page's own run and each of its rivals.
function playedRuns(ownerOf) {
  const [rows, key] =
      result.strategies ? [result.strategies, 'strategy'] : [result.algorithms, 'algorithm'];
  const owned = (some, run) => some.map((stream) => ({...ownerOf(stream, run), ...stream}));
  const whole = report.streams.is_cut ? 0 : lengthOf(result);
  const own = {
    label: result[key],
    limits: limitsOfStreams(),
    all: owned([...streams, ...stuck], 0),
    end: stuck.length && result.background ? lastCycle() : whole,
  };
  const rivals = (detail.rivals ?? []).map((rival, at) => ({
                                             label: rows[at + 1][key],
                                             limits: limitsOfStreams(rival.streams),
                                             all: owned(rival.streams.rows.map(streamOf), at + 1),
                                             end: lengthOf(rows[at + 1]),
                                           }));
  const endOf = ({last, uses}) => last ?? uses.at(-1).first;
  return [own, ...rivals].map((run) => ({...run, end: largest([run.end, ...run.all.map(endOf)])}));
}

// {share, byNode}: how much has arrived by `cycle`. The flits of a stream count as evenly spread.
function arrivals(some, cycle) {
  // Acknowledgements and other packets that belong to no sender are grey.
  const work = some.filter(({flits, color}) => flits > 0 && color !== GREY);
  const totals = new Map();
  for (const {target, flits, uses, first, last} of work) {
    const start = uses.at(-1)?.first ?? first;
    const share = cycle >= last ? 1 : Math.max(0, cycle - start) / (last - start);
    const [arrived, due] = totals.get(target) ?? [0, 0];
    totals.set(target, [arrived + share * flits, due + flits]);
  }
  const [arrived, due] = [0, 1].map((part) => sum([...totals.values()].map((pair) => pair[part])));
  const stepped = ([arrived, due]) => Math.floor(GAUGE_STEPS * arrived / due) / GAUGE_STEPS;
  return {
    share: due > 0 ? arrived / due : undefined,
    byNode: new Map([...totals].map(([node, pair]) => [node, stepped(pair)])),
  };
}

// `ownerOf(stream, run)` gives the {name, color} of what it carries; `run` is 0 but for rivals.
// `held` and `entered` are for Drawing.nodes(), and `ownerAt(node)` names what a click there
// chooses.
function playerCard(note, {ownerOf, ownerAt = (node) => `node ${node}`, held, entered}) {
  const runs = playedRuns(ownerOf);
  if (runs[0].all.length === 0) return;
  const dead = stuck.length ? ' Stuck packets stay lit, each in a colour of its own.' : '';
  const section = card('network', 'Flits on the network');
  const controls = add(section, 'div', {className: 'controls'});
  const {now, restart} = addPlayer(controls, () => update());
  const rival =
      chooser(controls, 'run', 'Run', runs.map(({label}, at) => [at, label]), () => open());
  rival.parentElement.hidden = runs.length === 1;
  const owner = chooser(controls, 'source', 'Show', [], () => (choose(), update()));

  let [byOwner, chosen, uses, routes, busy, gauges] = [new Map(), [], [], [], [], new Map()];
  let drawn;
  const build = ({theme, width, height}) => {
    const drawing = new Drawing(theme, width, height);
    const byColor = (channels, line, more) => [...groupBy(channels, ({color}) => color)].map(
        ([color, same]) => drawing.lines(same, {color, ...line}, more));
    // The more paths there are, the fainter each, so that those in use stand out.
    const opacity = Math.max(0.08, Math.min(0.35, 5 / Math.sqrt(routes.length)));
    const arrows = busy.length > MAX_ARROWS ? [] : busy;
    return drawing.figure([
      drawing.idleLinks(),
      drawing.halo(result.deadlock_cycle ?? [], 'deadlock', theme.bad),
      drawing.gauges(gauges),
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
  const onClick = ({customdata: node}) => {
    owner.value = byOwner.has(ownerAt(node)) ? ownerAt(node) : '';
    owner.onchange();
  };
  const {redraw} = chart(section, Drawing.height(), build, rows, {onClick});
  const [count, progress, listed] =
      ['busy', 'arrived', 'paths'].map((id) => add(section, 'p', {id, className: 'readout'}));

  function update() {
    const cycle = now();
    busy = oncePerChannel(uses.filter(({first, last}) => first <= cycle && cycle <= last));
    const {share, byNode} = arrivals(chosen, cycle);
    gauges = byNode;
    count.textContent = `Channels in use: ${show(busy.length)}.`;
    progress.textContent =
        share === undefined ? '' : `Flits delivered: about ${Math.floor(100 * share)}%.`;
    const picture = JSON.stringify([
      rival.value, owner.value, busy.map(({from, to, color}) => [from, to, color]),
      [...gauges.values()], network.failed.map((link) => link.cycle <= cycle)
    ]);
    if (picture !== drawn) redraw();
    drawn = picture;
  }
  function choose() {
    const own = byOwner.get(owner.value);
    const paths = new Map(distinct((own ?? []).map(({path}) => path)).map((p, at) => [p, at]));
    const more = paths.size > MAX_LISTED_PATHS ? '; …' : '';
    listed.textContent = own ? [...paths.keys()].slice(0, MAX_LISTED_PATHS).join('; ') + more :
                               'Click a sending node to see its paths alone.';
    chosen = own ?? runs[rival.value].all;
    uses = chosen.flatMap(({uses, name, path, color}) => {
      const drawnAs = {name, path, color: own ? cyclicColor(paths.get(path)) : color};
      return uses.filter(({first, last}) => first <= last).map((use) => ({...use, ...drawnAs}));
    });
    routes = oncePerChannel(uses);
  }
  function open() {
    const {all, end, limits} = runs[rival.value];
    section.children[1].textContent = note + dead + limits;
    byOwner = groupBy(all.toSorted((a, b) => a.source - b.source), ({name}) => name);
    const kept = byOwner.has(owner.value) ? owner.value : '';
    owner.replaceChildren(
        new Option('everything', ''), ...[...byOwner.keys()].map((name) => new Option(name, name)));
    owner.value = kept;
    choose();
    restart(end, all.some(({isStuck}) => isStuck) ? end : 0);
  }
  open();
}

// Each node that sends has a colour. Returns who has which.
function playBySender(note = 'Channels in use are lit in the colour of the sender.') {
  const nodes = distinct([...streams, ...stuck].map(({source}) => source)).sort((a, b) => a - b);
  const held = new Map(nodes.map((node, at) => [node, cyclicColor(at)]));
  const ownerOf = ({source}) => ({name: `node ${source}`, color: held.get(source) ?? GREY});
  playerCard(note, {held, ownerOf});
  return {held, ownerOf};
}
