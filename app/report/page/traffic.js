// The page of traffic.

const MAX_HISTOGRAM_BARS = 60;

function curveCard(id, title, note, key, titleOfKey) {
  const curve = result.curve.toSorted((a, b) => a.offered - b.offered);
  const isLatency = key === 'mean';
  // Past saturation, the latency only tells how long the run was.
  const told = curve.filter((run) => run[key] !== null && !(isLatency && run.saturated));
  const points = told.map((run) => ({
                            x: run.offered,
                            y: run[key],
                            error: isLatency && run.ci95,
                            hollow: run.saturated || !run.settled
                          }));
  // A hollow point's figure depends on how long its run was, and the search varies that.
  const [solid, hollow] = [false, true].map((is) => points.filter(({hollow}) => hollow === is));
  const build = ({theme}) => ({
    data: [lineTrace(key, 0, solid), {...lineTrace(key, 0, hollow), mode: 'markers'}],
    layout: {
      xaxis: axis(`offered load (${LOAD})`, {rangemode: 'tozero'}),
      yaxis: valueAxis(titleOfKey, isLatency ? points.map(({y}) => y) : [0]),
      markers: [marker(theme, result.saturation, `saturation ${show(result.saturation)}`)],
    },
  });
  const columns = Object.keys(curve[0]);
  chart(
      card(id, title, note, 'half'), 360, build,
      () => [columns, ...curve.map((run) => columns.map((column) => run[column]))]);
}

function histogramCard(histogram) {
  const [low, high] = [histogram[0][0], histogram.at(-1)[0]];
  const width = Math.ceil((high - low + 1) / MAX_HISTOGRAM_BARS);
  const starts = range(Math.floor((high - low) / width) + 1).map((bar) => low + bar * width);
  const counts = starts.map(() => 0);
  for (const [cycles, count] of histogram) counts[Math.floor((cycles - low) / width)] += count;
  const build = ({theme}) => ({
    data: [{
      type: 'bar',
      x: starts.map((start) => start + (width - 1) / 2),
      y: counts,
      width,
      marker: {color: seriesColor(0)},
      hoverinfo: 'x+y',
    }],
    layout: {
      xaxis: axis('latency (cycles)', {rangemode: 'tozero'}),
      yaxis: axis('packets'),
      markers: [...groupBy(['p50', 'p99'], (name) => result.latency[name])].map(
          ([cycles, names], at) => marker(
              theme, cycles, `${names.join(', ')}: ${show(cycles)}`, theme.ink,
              at ? 'left' : 'right')),
    },
  });
  const note = width === 1 ? 'A bar for each latency.' : `Each bar covers ${show(width)} cycles.`;
  chart(
      card('histogram', 'Latency distribution', note, 'half'), 260, build,
      () => [
          ['from_cycles', 'to_cycles', 'packets'],
          ...starts.map((start, bar) => [start, start + width - 1, counts[bar]])]);
}

function sayTraffic() {
  if (result.curve) {
    say`The network saturates just above ${'saturation'}, which is ${
       'saturation_bytes'} of payload.`;
    say`At that load, the highest that is surely stable, it accepts ${'accepted'}.`;
  } else if (isNumber(result.transactions_per_cycle)) {
    say`In a closed loop, requests are answered at ${'transactions_per_cycle'}.`;
  } else {
    say`Offered ${'offered'}, the network accepts ${'accepted'}.`;
    if (result.saturated) say`It is saturated: queues keep growing, and the latency with them.`;
    if (!result.saturated && result.settled && result.ok) say`It is not saturated.`;
    if (result.saturation_bound) say`A channel or server would be full at ${'saturation_bound'}.`;
  }
  if (result.latency.mean === null) return say`No packet was measured.`;
  say`The mean latency is ${'latency.mean'}, and 99% of the packets take at most ${'latency.p99'}.`;
  if (result.round_trip) say`A round trip takes ${'round_trip.mean'} on average.`;
}

function trafficPage() {
  sayTraffic();
  headlines(
      result.curve ? 'saturation' : 'accepted', 'goodput', 'latency.mean', 'latency.ci95',
      'round_trip.mean', 'transactions_per_cycle', 'fairness.jain');
  stuckCard();
  if (result.curve) {
    curveCard(
        'curve', 'Latency against load',
        'With 95% confidence. Hollow points are too close to saturation to tell.', 'mean',
        'mean latency (cycles)');
    curveCard(
        'throughput', 'Throughput against load',
        'Hollow points are saturated, or too close to tell.', 'accepted', `accepted (${LOAD})`);
  }
  channelsCard();
  if (result.diagnosis) {
    const section = card('diagnosis', 'Why it saturates');
    section.lastChild.append(
        'Seen at ', figure('diagnosis.rate'), result.curve ? ', in a run of its own.' : '.');
    add(section, 'ul', {}, ...result.diagnosis.sentences.map((words) => element('li', {}, words)));
  }
  if (detail.histogram.length > 0) {
    histogramCard(detail.histogram);
    barChart(
        card('breakdown', 'What the latency is spent on', 'The mean over all packets.', 'half'),
        'part', 'time (cycles)', Object.entries(result.breakdown));
  }
  if (stuck.length > 0) playBySender('Only the packets that never arrive are played.');
}
