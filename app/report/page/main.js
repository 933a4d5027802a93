const PAGES = {
  migrate: migratePage,
  compact: compactPage,
  collective: collectivePage,
  send: sendPage,
  traffic: trafficPage,
  sweep: sweepPage,
  replay: replayPage
};

function sayFailedLinks() {
  const missing = network.failed.filter(({cycle}) => cycle === null);
  if (missing.length > 0) {
    say`Links that are down from the start: ${[missing.map(linkName).join(', ')]}.`;
  }
  for (const [cycle, words] of deathMarks()) {
    say`The link ${[words]} in cycle ${[show(cycle)]} of the move.`;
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
PAGES[result.command]();
if (network) sayFailedLinks();
energyCard();
add(card('text', 'What the command prints'), 'pre', {}, report.text);
if (result.command !== 'sweep') {
  figuresCard();
  settingsCard();
}
