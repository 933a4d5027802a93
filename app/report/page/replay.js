// The page of replay.

function replayPage(report) {
  const {result, network, detail: {holdings, compactions}} = report;
  figures([
    ['Jobs', result.jobs], ['Mean wait', result.wait?.mean, duration],
    ['Longest wait', result.wait?.max, duration], ['Utilization', result.utilization, percent],
    ['Compactions', result.compactions]
  ]);
  const end = largest(holdings.map((holding) => holding.end)) || 1;
  const [unit, unitName] = timeUnit(end / 3);
  const colors =
      new Map(distinct(holdings.map(({job}) => job)).map((job, at) => [job, seriesColor(at)]));
  const boxes = holdings.flatMap(
      (holding) => report.partitions[holding.partition].map(([first, count]) => ({
                                                              holding,
                                                              color: colors.get(holding.job),
                                                              x0: holding.start / unit,
                                                              x1: holding.end / unit,
                                                              y0: first - 0.5,
                                                              y1: first + count - 0.5,
                                                            })));
  const note = 'A job keeps its colour when it moves. Triangles mark compactions.';
  boxChart(card('holdings', 'Who held which nodes', note), 480, {
    boxes,
    // Any more, and short jobs would hide how idle the machine was.
    thinnest: 0,
    marks: compactions.map(({time}) => time / unit),
    x: axis(`time (${unitName})`, {min: 0, max: end / unit}),
    y: rowAxis('node', network.nodes),
    describe: ({holding}) =>
        `Job ${holding.job} on ${holding.partition}, for ${duration(holding.end - holding.start)}`,
  });
  if (compactions.length === 0) return;
  table(
      card('compactions', 'Compactions', ''), [`time (${unitName})`, 'jobs moved', 'took'],
      compactions.map(({time,
                        seconds,
                        jobs_moved}) => [(time / unit).toFixed(3), jobs_moved, duration(seconds)]));
}
