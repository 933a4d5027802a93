// Each page, after something that it needs and no page below it has. The last needs nothing.
const PAGES = [
  [detail.axes, sweepPage],
  [detail.holdings, replayPage],
  [detail.places && result.layout, compactPage],
  [detail.places, migratePage],
  [detail.packets, sendPage],
  [detail.histogram, trafficPage],
  [result.op && result.algorithm, collectivePage],
  [true, workloadsPage],
];

function sayFailedLinks() {
  const missing = network.failed.filter(({cycle}) => cycle === null);
  if (missing.length > 0) {
    say`Links that are down from the start: ${[missing.map(linkName).join(', ')]}.`;
  }
  for (const [cycle, words] of deathMarks()) {
    say`The link ${[words]} in cycle ${[show(cycle)]}${[result.phases ? ' of the move' : '']}.`;
  }
  for (const link of network.failed.filter(({cycle}) => cycle > lastCycle())) {
    say`The run is over before cycle ${[show(link.cycle)]}, so the link ${
            [linkName(link)]} never dies.`;
  }
}

document.title = `flitcube ${result.command}`;
add(main, 'header', {},
    element('h1', {}, document.title, element('span', {}, network ? ` on ${network.name}` : '')),
    element('code', {id: 'command'}, report.command_line),
    ...(result.failed_checks ?? []).map((words) => element('p', {className: 'failure'}, words)),
    element('p', {id: 'answer'}),
    ...(result.notices ?? [])
        .map((words) => element('p', {className: 'notice'}, `Note: ${words}`)));
if (!hasPassed) {
  say`${[result.deadlock ? 'The network deadlocks.' : 'The run fails a check.']}`;
}
PAGES.find(([need]) => need)[1]();
if (network) sayFailedLinks();
energyCard();
add(card('text', 'What the command prints'), 'pre', {}, report.text);
if (!detail.axes) {
  figuresCard();
  settingsCard();
}
