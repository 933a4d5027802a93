// Play, step and a slider. Returns `now()`, which tells the cycle, and `restart(end, at)`.
function addPlayer(controls, draw) {
  let [cycle, end] = [0, 0];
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
      cycle += Math.max(now - before, 0) / 1000 * (+speed.value || end / 10);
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
    ariaLabel: 'Cycle',
    oninput: () => pauseAt(+slider.value)
  });
  const clock = add(controls, 'output', {id: 'clock'});
  const speed = chooser(
      controls, 'speed', 'Speed', [['', 'all in 10 s'], [50, '50 cycles/s'], [5, '5 cycles/s']]);
  const restart = (last, at) => {
    slider.max = end = last;
    pauseAt(at);
  };
  return {now: () => Math.floor(cycle), restart};
}
