// Where each node is drawn.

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

const isProjected = (network) => network.levels === 1 && network.address_bits <= PROJECTION.length;

function networkPlaces(network) {
  if (isProjected(network)) return range(network.nodes).map((node) => sumOfSteps(PROJECTION, node));
  if (network.levels) return gridPlaces(network, 0.3);
  const radius = network.nodes / (2 * Math.PI);
  return range(network.nodes)
      .map((n) => [radius * Math.sin(n / radius), -radius * Math.cos(n / radius)]);
}

// Sizes `canvas` for the screen and centres `places` on it, `margin` units from the edge. With
// `stretch` above 1, a unit may be that much wider than high.
function fitPlaces(canvas, places, margin, stretch) {
  const sizes = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = sizes.map((size) => size * devicePixelRatio);
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  const [low, high] = [Math.min, Math.max].map(
      (pick) => places.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])]));
  const room = sizes.map((size, along) => size / (high[along] - low[along] + 2 * margin));
  const unit = Math.min(...room);
  const units = [Math.min(room[0], unit * stretch), unit];
  const points = places.map(
      (place) => place.map(
          (at, along) => sizes[along] / 2 + units[along] * (at - (low[along] + high[along]) / 2)));
  return {context, points, units};
}

// Calls `draw` now, and whenever the size of `canvas` or the theme changes.
function keepDrawn(canvas, draw) {
  draw();
  new ResizeObserver(draw).observe(canvas.parentElement);
  darkMode.addEventListener('change', draw);
}

function nearestNode(points, {offsetX, offsetY}, reach) {
  const distances = points.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
  const node = distances.reduce((best, far, index) => far < distances[best] ? index : best, 0);
  return distances[node] <= reach ? node : undefined;
}

// The report lists each partition as runs of [first node, count].
function nodesOf(report, partition) {
  return report.partitions[partition].flatMap(
      ([first, count]) => range(count).map((n) => first + n));
}
