// The page of send, for a packet file or a trace.

// More packets than this share a row with the others of their source.
const MAX_PACKET_ROWS = 200;

// From the rows of the file, whose creation comes before the start-up, and not from the streams.
function packetsTimeline(colors) {
  const packets = detail.packets.filter(({created}) => created !== null);
  const spanOf = ({source, target, created, delivered}) => ({
    start: created,
    end: delivered ?? Math.max(created, result.cycles),
    color: delivered === null ? LIGHT.bad : colors.get(source) ?? GREY,
    text: `${source} → ${target}${delivered === null ? ', never delivered' : ''}`,
  });
  const isShort = packets.length <= MAX_PACKET_ROWS;
  const rows = isShort ?
      packets.toSorted((a, b) => a.created - b.created)
          .map(
              (packet) =>
                  ({name: `${packet.source} → ${packet.target}`, spans: [spanOf(packet)]})) :
      [...groupBy(packets, ({source}) => source)]
          .sort(([a], [b]) => a - b)
          .map(([name, sent]) => ({name, spans: sent.map(spanOf)}));
  const lost = result.delivered < result.rows ? ' Red ones never arrive.' : '';
  const cut = detail.packets.length < result.rows ?
      ` Only the first ${show(detail.packets.length)} of ${show(result.rows)} are shown.` :
      '';
  timelineCard(
      'Timeline of packets', isShort ? 'packet' : 'source',
      `From creation to delivery, start-up included.${lost}${cut}`, rows);
}

function sendPage() {
  if (result.trace) say`The trace ${'trace.name'} has ${'trace.ranks'} ranks.`;
  say`Of ${[counted(result.rows, 'packet')]}, ${'delivered'} ${
          [result.delivered === 1 ? 'arrives' : 'arrive']} in ${'cycles'}, or ${'seconds'}.`;
  if (result.delivered > 0) {
    say`The mean latency is ${'latency.mean'}, and the longest ${'latency.max'}.`;
  }
  if (result.routes_acyclic) say`These routes cannot deadlock, whenever they are sent.`;
  headlines(
      'cycles', 'delivered', ...result.delivered > 0 ? ['latency.mean'] : [], 'bytes',
      'blocked_cycles');
  stuckCard();
  packetsTimeline(playBySender().held);
  channelsCard();
}
