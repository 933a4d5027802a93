// What crossed the network: as streams, on a timeline, and stuck in a deadlock.

const deaths = new Map(
    network?.failed.filter(({cycle}) => cycle !== null)
        .flatMap(({from, to, cycle}) => [[`${from},${to}`, cycle], [`${to},${from}`, cycle]]));

// A router goes on sending into a dead link, but nothing crosses it.
function useOf([from, to, first, last]) {
  return {
    from,
    to,
    first,
    last: Math.min(last ?? Infinity, (deaths.get(`${from},${to}`) ?? Infinity) - 1)
  };
}

// A stream is the packets that followed one another along one route, or a single packet.
function streamOf([source, target, first, last, hops, flits]) {
  const uses = hops.map(useOf);
  // An endpoint that is plugged into a switch reaches it by no channel of the trace.
  const path = [
    source, ...uses.flatMap(({from, to}) => [from, to]), ...flits > 0 ? [target] : []
  ].filter((node, at, all) => node !== all[at - 1]);
  return {source, target, first, last, flits, uses, path: path.join(' → ')};
}

const streams = report.streams.rows.map(streamOf);
const stuck = report.streams.stuck.map(streamOf).map((packet, index) => {
  packet.uses.at(-1).last = Infinity;
  return {...packet, color: cyclicColor(index), isStuck: true};
});

const deathMarks = () => network.failed.filter(({cycle}) => cycle !== null && cycle <= lastCycle())
                             .map((link) => [link.cycle, `${linkName(link)} dies`]);

function limitsOfStreams({rows, is_cut: isCut, sender_stride: stride, pause} = report.streams) {
  return (isCut ? ` Only the first ${show(rows.length)} packets to arrive are played.` : '') +
      (stride > 1 ? ` Only one sending node in ${stride} is shown.` : '') +
      (pause > 0 ? ` Pauses of up to ${counted(pause, 'cycle')} are not shown.` : '');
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
