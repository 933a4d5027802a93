// The page of replay.

function holdingsCard(origin, [unit, unitName]) {
  const {holdings, compactions} = detail;
  const since = (time) => (time - origin) / unit;
  const colors =
      new Map(distinct(holdings.map(({job}) => job)).map((job, at) => [job, cyclicColor(at)]));
  const boxes = holdings.flatMap(
      ({job, partition, start, end}) => report.partitions[partition].map(
          ([first, count]) => ({
            color: colors.get(job),
            x0: since(start),
            x1: since(end),
            y0: first - 0.5,
            y1: first + count - 0.5,
            label: job,
            text: `Job ${job} on ${partition}, for ${duration(end - start)}`,
          })));
  const top = 1.03 * network.nodes - 0.5;
  const build = ({theme, ranges}) => ({
    data: [
      ...boxTraces(boxes, ranges), {
        type: 'scatter',
        mode: 'markers',
        x: compactions.map(({time}) => since(time)),
        y: compactions.map(() => top),
        marker: {symbol: 'triangle-down', size: 9, color: theme.ink},
        hovertext: compactions.map(
            ({jobs_moved: moved, admitted}) =>
                `${counted(moved, 'job')} moved, to let in job ${admitted}`),
        hoverinfo: 'text',
      }
    ],
    layout: {
      ...BOX_LAYOUT,
      xaxis: axis(
          `time since the first job (${unitName})`,
          {range: [0, largest(boxes.map(({x1}) => x1)) || 1]}),
      yaxis: axis('node', {
        range: [-0.5, top + 0.03 * network.nodes],
        showgrid: false,
        dtick: Math.ceil(network.nodes / 8)
      }),
    },
  });
  const note = 'A job keeps its colour when it moves. Triangles mark compactions.';
  chart(
      card('holdings', 'Who held which nodes', note), 500, build,
      () => [
          ['job', 'partition', 'start_seconds', 'end_seconds'],
          ...holdings.map(({job, partition, start, end}) => [job, partition, start, end])],
      {followsZoom: boxes.length > MAX_BARS});
}

function replayPage() {
  const {holdings, compactions} = detail;
  say`Of ${[counted(result.jobs, 'job')]}, ${'jobs_waited'} had to wait. The mean wait is ${
                                        'wait.mean'} and the longest ${
                                        'wait.max'}; the mean bounded slowdown is ${
                                        'slowdown.mean'}.`;
  say`The machine is in use for ${'utilization'} of ${'makespan'}.`;
  if (result.compactions > 0) {
    say`${[counted(result.compactions, 'compaction')]} moved ${
            [counted(result.jobs_moved, 'job')]} in ${'compaction_seconds'}.`;
  }
  if (result.skipped > 0) {
    const causes = Object.entries(result.skipped_by_cause)
                       .filter(([, count]) => count > 0)
                       .map(([cause, count]) => `${cause.replaceAll('_', ' ')}: ${show(count)}`);
    say`The replay skipped ${'skipped'} of the log’s rows (${[causes.join(', ')]}).`;
  }
  headlines(
      'jobs', 'skipped', 'wait.mean', 'wait.max', 'slowdown.mean', 'utilization', 'compactions');
  if (holdings.length === 0) return;
  // Some logs count from 1970.
  const origin = smallest(holdings.map(({start}) => start));
  const [unit, unitName] = unitFor(TIMES, (largest(holdings.map(({end}) => end)) - origin) / 3);
  holdingsCard(origin, [unit, unitName]);
  if (compactions.length > 0) {
    table(
        card('compactions', 'Compactions'),
        [`time (${unitName})`, 'let in job', 'of nodes', 'jobs moved', 'took'],
        compactions.map(
            ({time, admitted, nodes, jobs_moved: moved, seconds}) =>
                [((time - origin) / unit).toFixed(3), admitted, nodes, moved, duration(seconds)]));
  }
  channelsCard();
}
