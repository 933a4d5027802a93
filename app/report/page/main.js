const PAGES = {
  migrate: migratePage,
  compact: compactPage,
  send: sendPage,
  traffic: trafficPage,
  sweep: sweepPage,
  replay: replayPage
};

const report = JSON.parse(document.getElementById('report').textContent);
document.title = `flitcube ${report.command}`;
add(main, 'h1', {}, document.title,
    element('span', {}, report.network ? ` on ${report.network.name}` : ''));
for (const failure of report.result.failed_checks ?? [])
  add(main, 'p', {className: 'failure'}, failure);
PAGES[report.command](report);
add(main, 'details', {id: 'config'}, element('summary', {}, 'Configuration'),
    element('pre', {}, report.config));
