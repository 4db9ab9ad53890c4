// How upgrades of real charts end under Helm 4: plain, with the post-renderer, and with `helm fixup`.
// Each subfolder of PAIRS holds the charts `before` and `after`, and may hold a `values.yaml` for both. Plain Helm
// installs `before`. RESULTS gets a line of JSON for each pair and way, and what it has already is not run again.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { times, uniq } from 'lodash-es';
import { LiveCluster } from './support/live-cluster.ts';
import { isPrivateNetwork, runInPrivateNetwork } from './support/private-network.ts';
import { tool } from './support/tools.ts';
import { Results } from './survey/results.ts';
import { putBack, quietSnapshotOf } from './survey/survey-cluster.ts';
import { upgradePair } from './survey/upgrade-pair.ts';
import { prepareWay, USUAL_WAYS, WAY_SYNTAX, type Way } from './survey/ways.ts';

const USAGE = `usage: tsx scripts/survey.ts [--way WAY]... [--again] [--clusters N] PAIRS RESULTS [NAME...]
  --way       helm, post-renderer or fixup; all three by default.
              post-renderer=PROGRAM and fixup=PROGRAM take another build of helm-fixup.
  --again     First drops what RESULTS has for these names and ways.
  --clusters  How many charts run at once, each on a cluster of its own; 2 by default.`;

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    way: { type: 'string', multiple: true, default: USUAL_WAYS },
    again: { type: 'boolean', default: false },
    clusters: { type: 'string', default: '2' },
  },
});
const [pairs = stop(USAGE), file = stop(USAGE), ...chosen] = positionals;
if (!options.way.every((way) => WAY_SYNTAX.test(way)) || !/^[1-9]\d*$/.test(options.clusters)) stop(USAGE);
const known = readdirSync(pairs).filter((name) => existsSync(join(pairs, name, 'before')));
for (const name of chosen) if (!known.includes(name)) stop(`${pairs} has no pair named ${name}`);
const names = chosen.length > 0 ? uniq(chosen) : known;

/** Takes charts from the queue until it is empty, or until the cluster cannot be emptied for the next. */
async function surveyOnNewCluster(queue: string[], results: Results): Promise<void> {
  const server = await LiveCluster.start();
  try {
    const allWays: [string, Way][] = [];
    for (const way of options.way) allWays.push([way, await prepareWay(way, server.folder)]);
    const empty = await quietSnapshotOf(server);
    for (let count = 0; queue.length > 0; count++) {
      const name = queue.shift()!;
      const waysLeft = (): Map<string, Way> => new Map(allWays.filter(([way]) => !results.has(name, way)));
      const trial = { server, folder: resolve(pairs, name), namespace: `survey-${count}`, ways: waysLeft() };
      for await (const result of upgradePair(trial)) {
        results.add(result);
        console.log(`${name}, ${result.way}: ${result.outcome}, ${result.cpuSeconds} s`);
      }
      if (waysLeft().size > 0) queue.unshift(name);
      if (queue.length > 0 && !(await putBack(server, empty)))
        return console.log(`The cluster of ${name} is replaced.`);
    }
  } finally {
    await server.stop();
  }
}

if (isPrivateNetwork()) {
  const results = new Results(file);
  if (options.again) results.forget(names, options.way);
  const queue = names.filter((name) => options.way.some((way) => !results.has(name, way)));
  const lanes = times(Math.min(Number(options.clusters), queue.length), async () => {
    while (queue.length > 0) await surveyOnNewCluster(queue, results);
  });
  // A lane that fails must not end the process while another one's servers run.
  for (const lane of await Promise.allSettled(lanes)) {
    if (lane.status === 'fulfilled') continue;
    console.error(lane.reason);
    process.exitCode = 1;
  }
  results.print();
} else {
  for (const name of ['helm4', 'etcd', 'apiserver', 'controllers'] as const) tool(name);
  process.exitCode = runInPrivateNetwork([process.execPath, ...process.execArgv, ...process.argv.slice(1)]);
}
