// The pages of migrate, compact and collective.

const MOVE_NOTE = 'Discs are the old places and rings the new. Channels in use are lit.';
const OTHER = {
  name: 'other packets',
  color: GREY
};
const ACKNOWLEDGEMENTS = {
  name: 'acknowledgements',
  color: GREY
};

// A job is one rectangle if its cells fill one, and otherwise a rectangle for each cell.
function rectanglesOf(nodes, points) {
  const around = ([x0, y0], [x1, y1]) => ({x0: x0 - 0.5, y0: y0 - 0.5, x1: x1 + 0.5, y1: y1 + 0.5});
  const whole = around(points[nodes[0]], points[nodes.at(-1)]);
  const isFilled = Math.round((whole.x1 - whole.x0) * (whole.y1 - whole.y0)) === nodes.length;
  return isFilled ? [whole] : nodes.map((node) => around(points[node], points[node]));
}

// The sides of the nodes' cells that no two of them share.
function borderOf(nodes, points) {
  const sides = nodes.flatMap((node) => {
    const corners = cornersOf(rectanglesOf([node], points)[0]);
    return range(4).map((side) => corners.slice(side, side + 2));
  });
  const byMiddle =
      groupBy(sides, ([a, b]) => [0, 1].map((at) => (a[at] + b[at]).toFixed(1)).join());
  return [...byMiddle.values()].filter(({length}) => length === 1).flat();
}

// `jobs` are {job, nodes, color, text}. The partition `free` is outlined.
function layoutCard(id, title, note, jobs, free) {
  const points = cellPlaces();
  const owners = new Map(jobs.flatMap(({job, nodes}) => nodes.map((node) => [node, job])));
  const idle = range(network.endpoints).filter((node) => !owners.has(node));
  const build = ({theme}) => {
    const boxes = [
      ...idle.map(
          (node) => (
              {...rectanglesOf([node], points)[0], color: theme.line, text: `Node ${node}: free`})),
      ...jobs.flatMap(
          ({job, nodes, color, text}) =>
              rectanglesOf(nodes, points).map((box) => ({...box, color, text, label: job}))),
    ];
    const outline = free ? borderOf(nodesOf(free), points) : [];
    return {
      data: [
        ...boxTraces(boxes, undefined, {color: theme.card, width: network.nodes > 256 ? 0.5 : 2}),
        {
          ...outlines(outline),
          name: `free: ${free}`,
          showlegend: true,
          cliponaxis: false,
          line: {color: theme.ink, width: 3}
        },
      ].map((trace) => ({showlegend: false, ...trace})),
      layout: {
        ...BOX_LAYOUT,
        showlegend: Boolean(free),
        xaxis: {visible: false, range: [-0.6, largest(points.map(([x]) => x)) + 0.6]},
        yaxis: {visible: false, range: [largest(points.map(([, y]) => y)) + 0.6, -0.6]},
      },
    };
  };
  chart(
      card(id, title, note, 'half'), network.nodes > 16 ? 340 : 220, build,
      () => [
          ['node', 'holds'], ...range(network.endpoints).map((node) => [node, owners.get(node)])]);
}

function sayFastest(key, name) {
  const runs = result[key].map((run, at) => ({...run, at})).filter(({ok}) => ok);
  if (runs.length === 0) return;
  const [best, ...rest] = runs.sort((a, b) => a.cycles - b.cycles);
  const tied = runs.filter(({cycles}) => cycles === best.cycles).map((run) => run[name]);
  const cycles = `${key}.${best.at}.cycles`;
  if (tied.length > 1) {
    say`There is a tie for the fastest ${[name]}: ${
            [new Intl.ListFormat('en').format(tied)]} each take ${cycles}.`;
  } else {
    say`The fastest ${[name]} is ${`${key}.${best.at}.${name}`}, at ${cycles}.`;
  }
  const next = rest.find(({cycles}) => cycles > best.cycles);
  if (!next) return;
  const more = next.cycles - best.cycles;
  say`The next, ${[next[name]]}, takes ${[counted(more, 'cycle')]} more${
          [best.cycles > 0 ? ` (${roughly(more / best.cycles)})` : '']}.`;
}

// The runs of --compare, each known by its `name`.
function rivalsCard(key, name, title) {
  if (!result[key]) return;
  sayFastest(key, name);
  for (const run of result[key].slice(1).filter(({ok}) => !ok)) {
    document.getElementById('answer').before(
        element('p', {className: 'failure'}, `${run[name]}: ${run.failed_checks.join('; ')}`));
  }
  const section = card(key, title, 'The same work, simulated with each.');
  barChart(
      section, name, 'time (cycles)',
      result[key].map((run) => [run[name] + (run.ok ? '' : ' (failed)'), run.cycles]),
      (theme) => key === 'algorithms' ? [marker(theme, result.bound_cycles, 'bound')] : []);
  listTable(section, key, [
    name, 'cycles', 'seconds', 'paths', 'blocked_cycles', 'background.slowdown',
    'background.latency.mean', 'energy.total_pj', 'ok'
  ]);
}

// What migrate and compact both may have: phases, company, and frames.
function sayCostsOfMoves() {
  if (result.phases.migrate !== result.cycles) {
    say`Of that, suspending takes ${'phases.suspend'}, planning ${'phases.plan'}, moving ${
       'phases.migrate'} and resuming ${'phases.resume'}.`;
  }
  if (result.background) {
    say`Other traffic slows it by ${'background.slowdown'}, from ${'background.cycles_alone'}.`;
    if (isNumber(result.background.latency?.mean)) {
      say`That traffic’s mean latency goes from ${'background.latency_alone.mean'} to ${
         'background.latency.mean'}.`;
    }
  }
  if (result.reliable) {
    say`It sends ${'bytes_resent'} again. If nothing fails, it takes ${
       'reliable_cost.cycles_healthy'} with --reliable and ${
       'reliable_cost.cycles_plain'} without.`;
  }
}

function neighboursCard() {
  if (!result.background) return;
  listTable(
      card('neighbours', 'What the jobs pay'), 'background.jobs',
      ['job', 'moved', 'stood_still', 'added_delay', 'latency.mean', 'latency_alone.mean']);
}

// For each [source, target] between which the `moves` of a plan send, the move. A stepwise image is
// sent anew from every node of its path.
function movesByEnds(moves, strategy = result.strategy) {
  return new Map(moves.flatMap((move) => {
    const steps = strategy !== 'stepwise' ?
        [] :
        move.paths.flatMap((path) => path.slice(1).map((to, at) => [path[at], to]));
    return [[move.from, move.to], ...steps].map((ends) => [String(ends), move]);
  }));
}

const unowned = ({isStuck}) => result.reliable && !isStuck ? ACKNOWLEDGEMENTS : OTHER;

function migratePage() {
  const [from, to] = detail.places.map(({partition}) => partition);
  if (hasPassed) {
    say`Moving the job from ${[from]} to ${[to]} by ${'strategy'} takes ${'cycles'}, or ${
                                               'seconds'}, for ${
            [counted(result.nodes_moved, 'image')]} of ${[counted(detail.bytes, 'byte')]}.`;
    sayCostsOfMoves();
  }
  headlines(
      'cycles', 'seconds', 'nodes_moved', 'paths', 'blocked_cycles', 'background.slowdown',
      'bytes_verified');
  stuckCard();
  const colors = new Map(detail.moves.map(({from}, index) => [from, cyclicColor(index)]));
  const plans = [detail, ...detail.rivals ?? []].map(
      ({moves}) => moves.map(
          (move) => ({...move, name: `image ${move.from}`, color: colors.get(move.from) ?? GREY})));
  const [moves] = plans;
  const byEnds = plans.map((plan, run) => movesByEnds(plan, result.strategies?.[run].strategy));
  const ownerOf = (stream, run = 0) => {
    const {name, color} =
        byEnds[run].get(String([stream.source, stream.target])) ?? unowned(stream);
    return {name, color};
  };
  const [held, entered] =
      ['from', 'to'].map((end) => new Map(moves.map((move) => [move[end], move.color])));
  playerCard(MOVE_NOTE, {ownerOf, ownerAt: (node) => `image ${node}`, held, entered});
  timelineCard(
      'Timeline of the move', 'image',
      `When each image, named for the node that it left, is in the network.${limitsOfStreams()}`,
      streamRows(ownerOf), deathMarks());
  rivalsCard('strategies', 'strategy', 'Strategies side by side');
  channelsCard();
  const stayers = nodesOf(from).filter((node) => !held.has(node)).map((node) => ({
                                                                        job: `${node} stays`,
                                                                        nodes: [node],
                                                                        color: GREY,
                                                                        text: `Node ${node}: stays`
                                                                      }));
  for (const [id, title, end] of [['before', 'Before', 'from'], ['after', 'After', 'to']]) {
    layoutCard(id, title, 'A cell for each node. An image is named for the node that it left.', [
      ...stayers, ...moves.map((move) => ({
                                 job: String(move.from),
                                 nodes: [move[end]],
                                 color: move.color,
                                 text: `Node ${move[end]}: ${move.name}`
                               }))
    ]);
  }
  neighboursCard();
}

function sayLargestFree() {
  if (result.largest_free !== result.largest_free_before) {
    return say`The largest free partition goes from ${'largest_free_before'} to ${'largest_free'}.`;
  }
  const idle =
      network.endpoints - sum(result.layout.map(({partition}) => nodesOf(partition).length));
  say`The largest free partition stays at ${'largest_free'}.`;
  if (detail.is_for_waiting_job) return say`Only room for the waiting job was asked for.`;
  if (idle === result.largest_free) return say`No other node is idle.`;
  if (network.levels === 1 && idle < 2 * result.largest_free) {
    say`The next size needs ${[show(2 * result.largest_free)]} nodes, and only ${
            [show(idle)]} are idle.`;
  } else {
    say`No way was found to make a larger one of the ${[show(idle)]} idle nodes.`;
  }
  if (result.jobs_moved > 0) say`The moves only gather the other idle nodes.`;
}

function compactPage() {
  const [freed, freeBefore] = detail.places.map(({partition}) => partition);
  if (hasPassed) {
    say`Moving ${[counted(result.jobs_moved, 'job')]} of ${
            [show(result.layout.length)]} takes ${'cycles'}, or ${'seconds'}; the cut bound is ${
                                        'bound_cycles'}.`;
    sayCostsOfMoves();
    sayLargestFree();
    if (freed)
      say`${[detail.is_for_waiting_job ? 'The waiting job gets' : 'The free partition is']} ${
              [freed]}.`;
  }
  headlines(
      'cycles', 'seconds', 'jobs_moved', 'largest_free', 'blocked_cycles', 'background.slowdown',
      'bytes_verified');
  stuckCard();
  const moves = result.moves.map((move, index) => ({
                                   ...move,
                                   name: `job ${move.job}`,
                                   color: cyclicColor(index),
                                   steps: detail.plans && movesByEnds(detail.plans[index]),
                                 }));
  const colors = new Map(moves.map(({job, color}) => [job, color]));
  const colored = (layout) => layout.map(({job, partition}) => ({
                                           job,
                                           nodes: nodesOf(partition),
                                           color: colors.get(job) ?? GREY,
                                           text: `${job} on ${partition}`
                                         }));
  layoutCard(
      'before', 'Before', 'Jobs that move are in colour.', colored(result.layout_before),
      freeBefore);
  layoutCard('after', 'After', 'Empty cells are free nodes.', colored(result.layout), freed);

  const [leaving, arriving] = ['from', 'to'].map(
      (end) => new Map(moves.flatMap((move) => nodesOf(move[end]).map((node) => [node, move]))));
  const ownerOf = (stream) => {
    const {source, target, first} = stream;
    const carries = (move) => move.steps ?
        move.steps.has(String([source, target])) && move.start <= first && first <= move.end :
        move === arriving.get(target);
    const candidates = detail.plans ? moves : [leaving.get(source) ?? OTHER];
    const {name, color} = candidates.find(carries) ?? unowned(stream);
    return {name, color};
  };
  const colorsOf = (byNode) => new Map([...byNode].map(([node, {color}]) => [node, color]));
  playerCard(MOVE_NOTE, {
    ownerOf,
    ownerAt: (node) => leaving.get(node)?.name,
    held: colorsOf(leaving),
    entered: colorsOf(arriving)
  });
  timelineCard(
      'Timeline of moves', 'job',
      'From the start of a job’s move until its last image is in place.',
      moves.map((move) => ({
                  name: move.job,
                  spans: [{...move, text: `${move.job}, ${move.from} → ${move.to}`}]
                })),
      deathMarks());
  channelsCard();
  if (moves.length > 0) listTable(card('moves', 'Moves'), 'moves', Object.keys(result.moves[0]));
  neighboursCard();
}

function collectivePage() {
  if (hasPassed) {
    say`The ${'op'} of ${'bytes'} on ${
            [counted(result.nodes, 'node')]} takes ${'cycles'}, or ${'seconds'}, by the ${
                                           'algorithm'} algorithm. The bound is ${'bound_cycles'}.`;
  }
  headlines('cycles', 'seconds', 'bound_cycles', 'blocked_cycles', 'bytes_verified');
  stuckCard();
  rivalsCard('algorithms', 'algorithm', 'Algorithms side by side');
  channelsCard();
  const senders = playBySender();
  timelineCard(
      'Timeline of sends', 'sender',
      `When each node has packets in the network.${limitsOfStreams()}`,
      streamRows(senders.ownerOf));
}
