// Where each node is drawn. A small cube is a projection, a larger one a grid, and a
// Banyan-Hypercube has a row or a grid for each level. A mesh or torus is its own grid, with arcs
// for the links that wrap round. Rings and all other networks are left to graph_places.js.

// One direction a dimension, for cubes small enough to be drawn in projection.
const PROJECTION = [[1, 0], [0, 1], [0.45, -0.36], [2.1, 0.42], [-0.5, 1.85], [4.5, -0.55]];

// Address bits alternate between x and y, so an aligned block is a rectangle. Each larger block
// stands `gap` further from the next.
function gridSteps(bits, gap) {
  const extent = [1, 1];
  return range(bits).map((bit) => {
    const along = bit % 2;
    const step = extent[along] + gap * Math.floor(bit / 2);
    extent[along] += step;
    return along === 0 ? [step, 0] : [0, step];
  });
}

function sumOfSteps(steps, address) {
  const used = steps.filter((_, bit) => address >> bit & 1);
  return [0, 1].map((along) => used.reduce((sum, step) => sum + step[along], 0));
}

// A Banyan-Hypercube has a row for each level, or a grid if the rows would be too long.
function placesByLevel({nodes, levels, address_bits: bits}, gap) {
  const size = 2 ** bits;
  if (bits <= 5) {
    const pitch = gap === 0 ? 1 : Math.max(1.5, size / levels / 2.5);
    return range(nodes).map((node) => [node % size, pitch * Math.floor(node / size)]);
  }
  const steps = gridSteps(bits, gap);
  const [width, height] = sumOfSteps(steps, size - 1).map((extent) => 1.15 * extent + 1.5);
  const columns = Math.ceil(Math.sqrt(2 * levels * height / width));
  return range(nodes).map((node) => {
    const level = Math.floor(node / size);
    const [x, y] = sumOfSteps(steps, node % size);
    return [x + width * (level % columns), y + height * Math.floor(level / columns)];
  });
}

// Cells that touch, for layouts; `gap` spreads them out, to leave room for links.
function gridPlaces(network, gap) {
  if (network.levels > 1) return placesByLevel(network, gap);
  const steps = gridSteps(network.address_bits, gap);
  return range(network.nodes).map((node) => sumOfSteps(steps, node));
}

// For layouts. Without address bits, the endpoints fill rows: those of the mesh, or of a square.
function cellPlaces() {
  if (network.levels) return gridPlaces(network, 0);
  const {sides, endpoints} = network;
  const width = sides.length === 2 ? sides[0] : Math.ceil(Math.sqrt(endpoints));
  return range(endpoints).map((node) => [node % width, Math.floor(node / width)]);
}

// A third and last dimension of up to 4 is drawn in projection. Otherwise the planes lie side by
// side.
function meshShape({nodes, sides: all}) {
  const sides = all.filter((side) => side > 1);
  const isProjected = sides.length === 3 && sides[2] <= 4;
  const extent = [1, 1];
  const steps = sides.map((side, dimension) => {
    const along = dimension % 2;
    const step = dimension < 2 ? 1 : extent[along] + 1;
    extent[along] += step * (side - 1);
    return along === 0 ? [step, 0] : [0, step];
  });
  if (isProjected) steps.splice(0, 3, [3.9, 0], [0, 2.6], [0.85, -0.55]);
  const points = range(nodes).map(
      (node) => sides
                    .reduce(
                        ([x, y, rest], side, dimension) => {
                          const [dx, dy] = steps[dimension].map((step) => step * (rest % side));
                          return [x + dx, y + dy, Math.floor(rest / side)];
                        },
                        [0, 0, node])
                    .slice(0, 2));
  const [reach, height] = isProjected ? [[3.9, 2.6], 0.3] : [[1, 1], 0.36];
  return {
    points,
    bow: (dx, dy) =>
        Math.abs(dx) > 1.01 * reach[0] && dy === 0 || Math.abs(dy) > 1.01 * reach[1] && dx === 0 ?
        height :
        0
  };
}

function cubeShape({nodes, levels, address_bits: bits}) {
  if (levels === 1 && bits <= PROJECTION.length) {
    return {
      points: range(nodes).map((node) => sumOfSteps(PROJECTION, node).map((at) => at / 0.45))
    };
  }
  const isInRows = bits <= 5;
  const bow = (dx, dy) => {
    const length = Math.hypot(dx, dy);
    return length > 1.01 && (dy === 0 || dx === 0 && !isInRows) ? 0.2 + 0.07 * length : 0;
  };
  return {points: gridPlaces(network, 0.3), bow};
}

// {points, bow}. The nearest nodes are about one unit apart. `bow(dx, dy)` says how far a link
// swerves so as not to run over the nodes between its ends.
function networkShape() {
  if (network.levels) return cubeShape(network);
  const isRing =
      network.sides.length === 1 && network.links.length + network.failed.length >= network.nodes;
  return network.sides.length > 0 && !isRing ? meshShape(network) : {points: graphPlaces(network)};
}

// The report lists each partition as runs of [first node, count].
function nodesOf(partition) {
  return report.partitions[partition].flatMap(
      ([first, count]) => range(count).map((n) => first + n));
}
