// Where the nodes of a network are drawn from its links alone: a tree of switches in layers, a ring
// or a dense graph on a circle, and any other so that distances on the page follow those in hops.

// Bounds the work: distances are measured from this many nodes.
const MAX_LANDMARKS = 60;

function hopsFrom(neighbours, starts) {
  const hops = new Map(starts.map((node) => [node, 0]));
  for (const [node, far] of hops) {
    for (const next of neighbours[node])
      if (!hops.has(next)) hops.set(next, far + 1);
  }
  return hops;
}

// Endpoints at the bottom, and each switch above the middle of what hangs from it.
function layeredPlaces(neighbours, depths) {
  const layers = [...groupBy(depths.keys(), (node) => depths.get(node)).values()];
  const width = largest(layers.map(({length}) => length));
  const pitch = Math.max(1.5, width / 2.6 / (layers.length - 1));
  const points = [];
  layers.forEach((layer, depth) => {
    const below = (node) => neighbours[node].filter((next) => depths.get(next) < depth);
    const order = new Map(layer.map(
        (node) =>
            [node,
             depth === 0 ? smallest(neighbours[node]) :
                           mean(below(node).map((n) => points[n][0]))]));
    layer.sort((a, b) => order.get(a) - order.get(b) || a - b).forEach((node, at) => {
      points[node] = [(at + 0.5) * width / layer.length, -pitch * depth];
    });
  });
  return points;
}

// The leaves of each node stand outside it.
function circlePlaces(core, leavesOf) {
  const slots = Math.max(1, largest(core.map((node) => leavesOf(node).length)));
  const radius = Math.max(1.5, core.length * slots * 1.25 / (2 * Math.PI));
  const points = [];
  const put = (node, turn, far) => {
    const angle = 2 * Math.PI * turn / core.length;
    points[node] = [far * Math.sin(angle), -far * Math.cos(angle)];
  };
  core.forEach((node, at) => {
    put(node, at, radius);
    leavesOf(node).forEach(
        (leaf, slot, {length}) =>
            put(leaf, at + 0.85 * (slot - (length - 1) / 2) / slots,
                Math.max(radius + 1.3, 1.15 * radius)));
  });
  return points;
}

// Each step moves a pair of nodes towards their distance in hops, by less in each round.
function springPlaces(core, neighbours, landmarks) {
  let state = 1;
  const random = () => (state = state * 48271 % 2147483647) / 2147483647;
  const points = [];
  for (const node of core) points[node] = [random(), random()];
  const pairs = [
    ...landmarks.flatMap(([from, hops]) => core.map((to) => [from, to, hops.get(to)])),
    ...core.flatMap((from) => neighbours[from].map((to) => [from, to, 1])),
  ].filter(([, to, hops]) => hops > 0 && points[to]);
  const longest = largest(pairs.map(([, , hops]) => hops));
  const rounds = 40;
  for (const round of range(rounds)) {
    const rate = longest ** 2 * (0.02 / longest ** 2) ** (round / (rounds - 1));
    for (let step = 0; step < pairs.length; ++step) {
      const [from, to, hops] = pairs[Math.floor(random() * pairs.length)];
      const [a, b] = [points[from], points[to]];
      const [dx, dy] = [a[0] - b[0], a[1] - b[1]];
      const pull = Math.min(1, rate / hops ** 2) * (1 - hops / (Math.hypot(dx, dy) || 1)) / 2;
      a[0] -= pull * dx, a[1] -= pull * dy, b[0] += pull * dx, b[1] += pull * dy;
    }
  }
  // Turned so that as many links as possible run across or down.
  const angles =
      pairs.filter(([, , hops]) => hops === 1)
          .map(
              ([a, b]) => 4 * Math.atan2(points[a][1] - points[b][1], points[a][0] - points[b][0]));
  const turn = -Math.atan2(mean(angles.map(Math.sin)), mean(angles.map(Math.cos))) / 4;
  const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
  return points.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
}

function graphPlaces({nodes, endpoints, links, failed}) {
  const neighbours = range(nodes).map(() => []);
  const missing = failed.filter(({cycle}) => cycle === null).map(({from, to}) => [from, to]);
  const all = [...links, ...missing];
  for (const [a, b] of all) neighbours[a].push(b), neighbours[b].push(a);

  const depths = hopsFrom(neighbours, range(endpoints));
  const isTree = endpoints < nodes && depths.size === nodes &&
      all.every(([a, b]) => depths.get(a) !== depths.get(b));
  if (isTree) return layeredPlaces(neighbours, depths);

  const isLeaf = (node) =>
      node < endpoints && neighbours[node].length === 1 && neighbours[node][0] >= endpoints;
  const leavesOf = (node) => neighbours[node].filter(isLeaf);
  const core = range(nodes).filter((node) => !isLeaf(node));
  const stride = Math.ceil(core.length / MAX_LANDMARKS);
  const landmarks =
      core.filter((_, at) => at % stride === 0).map((node) => [node, hopsFrom(neighbours, [node])]);
  const isDense = landmarks.every(([, hops]) => core.every((node) => hops.get(node) <= 3));
  const isInOrder = core.every((node, at) => neighbours[node].includes(core.at(at - 1)));
  const isRing = isInOrder && all.length <= nodes;
  if (isDense || isRing || core.length < 3) return circlePlaces(core, leavesOf);

  const room = core.length < nodes ? 3.2 : 1;
  const points = springPlaces(core, neighbours, landmarks).map((at) => at.map((v) => room * v));
  for (const node of core) {
    leavesOf(node).forEach((leaf, slot, {length}) => {
      const angle = 2 * Math.PI * slot / length + Math.PI / 4;
      points[leaf] =
          [points[node][0] + 1.1 * Math.cos(angle), points[node][1] + 1.1 * Math.sin(angle)];
    });
  }
  return points;
}
