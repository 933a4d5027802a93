// Play, step and a slider over cycles 0 to `end`. Returns the function that tells the cycle.
function addPlayer(controls, start, end, draw) {
  let cycle = start;
  let frame;
  const showCycle = () => {
    slider.value = Math.floor(cycle);
    clock.value = `cycle ${show(Math.floor(cycle))} of ${show(end)}`;
  };
  const pauseAt = (at) => {
    cancelAnimationFrame(frame);
    frame = undefined;
    play.textContent = 'Play';
    cycle = Math.min(Math.max(Math.floor(at), 0), end);
    showCycle();
    draw();
  };
  const advanceFrom = (before) => {
    frame = requestAnimationFrame((now) => {
      cycle += Math.max(now - before, 0) / 1000 * speed.value;
      if (cycle >= end) return pauseAt(end);
      showCycle();
      draw();
      advanceFrom(now);
    });
  };
  const toggle = () => {
    if (frame) return pauseAt(cycle);
    if (cycle >= end) cycle = 0;
    play.textContent = 'Pause';
    advanceFrom(performance.now());
  };
  const play = add(controls, 'button', {id: 'play', onclick: toggle}, 'Play');
  add(controls, 'button', {id: 'back', onclick: () => pauseAt(cycle - 1)}, '−1');
  add(controls, 'button', {id: 'forward', onclick: () => pauseAt(cycle + 1)}, '+1');
  const slider = add(controls, 'input', {
    id: 'cycle',
    type: 'range',
    min: 0,
    max: end,
    ariaLabel: 'Cycle',
    oninput: () => pauseAt(+slider.value)
  });
  const clock = add(controls, 'output', {id: 'clock'});
  const speed = chooser(
      controls, 'speed', 'Speed',
      [[end / 10, 'all in 10 s'], [50, '50 cycles/s'], [5, '5 cycles/s']]);
  showCycle();
  return () => Math.floor(cycle);
}
