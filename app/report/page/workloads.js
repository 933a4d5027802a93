// The page of an experiment, and of any workload that has no page of its own. It goes by the
// declarations of the figures, so it needs to know no kind of workload.

const MAX_TOLD_WORKLOADS = 6;
// A workload is summed up by the first of these that it has, or else by its first ranked figure.
const CHIEF_FIGURES = ['round_trip.mean', 'latency.mean', 'cycles'];

// Its single figures without those of `alone`: first those that its text has, then the ranked.
function figuresOf(prefix) {
  const rank = (key) => 2 * !labelOf(prefix + key) + !declared(prefix + key).better;
  return singleKeys(prefix ? valueAt(prefix.slice(0, -1)) : result)
      .filter((key) => declared(prefix + key) && !key.startsWith('alone.'))
      .sort((a, b) => rank(a) - rank(b));
}

// {amount, share}: how much worse a figure is than among the figures `apart`, which by default are
// those of the workload alone. Undefined unless one way is better.
function lossOf(prefix, key, apart = valueAt(`${prefix}alone`) ?? {}) {
  const [together, other] = [valueAt(prefix + key), valueIn(apart, key)];
  const sign = {lower: 1, higher: -1}[declared(prefix + key).better];
  if (!sign || !isNumber(together) || !isNumber(other)) return undefined;
  return {amount: sign * (together - other), share: sign * (together - other) / Math.abs(other)};
}

function lossText(prefix, key, loss = lossOf(prefix, key)) {
  if (!loss?.amount) return loss ? 'none' : '';
  const share = Number.isFinite(loss.share) ? ` (${roughly(Math.abs(loss.share))})` : '';
  return `${loss.amount < 0 ? 'gains ' : ''}${quantity(prefix + key, Math.abs(loss.amount))}${
      share}`;
}

function chiefFigureOf(prefix) {
  const keys = figuresOf(prefix).filter((key) => isNumber(valueAt(prefix + key)));
  const ranked = keys.filter((key) => declared(prefix + key).better);
  return [...CHIEF_FIGURES, ...ranked].find((chief) => keys.includes(chief));
}

function sayWorkload({name, prefix}) {
  const key = chiefFigureOf(prefix);
  if (!key) return;
  const loss = lossOf(prefix, key);
  const heading = headingOf(prefix + key).replace(/(.*), (.*)/, '$2 $1');
  const subject =
      key === 'cycles' ? `Workload ${name} takes` : `The ${heading} of workload ${name} is`;
  if (loss?.amount) {
    const verdict = loss.amount > 0 ? 'a loss' : 'a gain';
    const size = Number.isFinite(loss.share) ? ` of ${roughly(Math.abs(loss.share))}` : '';
    say`${[subject]} ${prefix + key}, against ${`${prefix}alone.${key}`} alone: ${
            [verdict, size]}.`;
  } else {
    say`${[subject]} ${prefix + key}${[loss ? ', as it would alone' : '']}.`;
  }
  if (valueAt(`${prefix}downtime`) > 0) say`It stands still for ${`${prefix}downtime`}.`;
}

function workloadCard({name, prefix}) {
  const hasAlone = Boolean(valueAt(`${prefix}alone`));
  const section = card(`workload-${name}`, `[${detail.workloads[name].kind}.${name}]`);
  const beside = (key) => hasAlone ? [figure(`${prefix}alone.${key}`), lossText(prefix, key)] : [];
  table(
      section, ['figure', ...hasAlone ? ['together', 'alone', 'loss'] : ['value'], 'meaning'],
      figuresOf(prefix).map(
          (key) =>
              [labelOf(prefix + key) || key, figure(prefix + key), ...beside(key),
               meaningOf(prefix + key)]));
  listTables(section, prefix);
}

// Each of a workload's tables that has labelled columns.
function listTables(section, prefix) {
  for (const [key, rows] of Object.entries(valueAt(prefix.slice(0, -1)))) {
    if (!Array.isArray(rows) || typeof rows[0] !== 'object') continue;
    const fields =
        singleKeys(rows[0]).filter((field) => declared(`${prefix}${key}.0.${field}`)?.label);
    if (fields.length < 2) continue;
    add(section, 'h3', {}, `${key}: ${declared(prefix + key).meaning}`);
    listTable(section, prefix + key, fields);
  }
}

// A row for each workload, and a column for each that is left out.
function culpritsCard(workloads) {
  const without =
      new Map(Object.entries(detail.without ?? {})
                  .map(([culprit, others]) => [culprit, new Map(Object.entries(others))]));
  if (without.size === 0) return;
  const victims = workloads.map(({name, prefix}) => ({name, prefix, key: chiefFigureOf(prefix)}))
                      .filter(({key}) => key);
  const lossTo = ({name, prefix, key}, culprit) =>
      lossOf(prefix, key, without.get(culprit).get(name) ?? {});
  const culprits = [...without.keys()];
  const textOf = (victim, loss) => loss ? lossText(victim.prefix, victim.key, loss) : '';
  table(
      card(
          'culprits', 'Who slows whom',
          'What each workload loses to each other one, from a run without that other.'),
      ['workload', 'figure', ...culprits.map((culprit) => `to ${culprit}`)],
      victims.map(
          (victim) =>
              [victim.name, headingOf(victim.prefix + victim.key),
               ...culprits.map((culprit) => textOf(victim, lossTo(victim, culprit)))]));
  const [worst] = victims
                      .flatMap(
                          (victim) => culprits.map(
                              (culprit) => ({...victim, culprit, ...lossTo(victim, culprit)})))
                      .filter(({share}) => share > 0 && Number.isFinite(share))
                      .sort((a, b) => b.share - a.share);
  if (worst)
    say`The largest loss is that of ${[worst.name]} to ${[worst.culprit]}: ${
            [roughly(worst.share)]}.`;
}

function experimentCards() {
  const workloads = result.timeline.map(
      (span) => ({...span, name: span.workload, prefix: `workloads.${span.workload}.`}));
  say`The run of ${[counted(workloads.length, 'workload')]} covers ${'cycles'}, or ${'seconds'}.`;
  // The figures of a workload that failed are no answer.
  workloads.filter(({prefix}) => valueAt(`${prefix}ok`))
      .slice(0, MAX_TOLD_WORKLOADS)
      .forEach(sayWorkload);
  headlines('cycles', 'seconds', 'blocked_cycles');
  timelineCard(
      'Timeline of workloads', 'workload', 'From the first cycle of each until it has ended.',
      workloads.map(
          ({name, start, end}, at) => ({
            name,
            spans: start === null ? [] : [{start, end, color: cyclicColor(at), text: name}]
          })),
      deathMarks());
  culpritsCard(workloads);
  workloads.forEach(workloadCard);
}

function workloadsPage() {
  if (detail.workloads) {
    experimentCards();
  } else {
    if (hasPassed) sayWorkload({name: result.command, prefix: ''});
    headlines(...figuresOf('').filter((key) => labelOf(key) && !key.startsWith('energy.')));
  }
  stuckCard();
  channelsCard();
  playBySender('Packets that have a payload light their channels, in the colour of the sender.');
}
