// The rows of the table. These run inside a lab's network, so that entering it is not part of any time.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { sideBySide, timeOnce, type Command, type Cost } from './processes';
import { throughSlowProxy } from './slow-proxy';

type Wanted = (row: string) => boolean;

const [SHORT_RUNS, LONG_RUNS] = [21, 3];

const plugin = (words: string, says: RegExp): Command => ({ argv: ['bin/why-pending.cjs', ...words.split(' ')], says });
const BOUND = plugin('bound -n shop --stuck-after 0s', /image-pull\/hung/);
const UNSCHEDULABLE = plugin('too-big', /scheduling\/resources/);
const ALL = plugin('-A', /stuck-\d+[^]*scheduling\/resources/);
const DESCRIBE: Command = { argv: 'oc describe pod bound -n shop'.split(' '), says: /Pulling image/ };
const GET_PODS: Command = { argv: 'kubectl get pods -A'.split(' '), says: /too-big/ };

const run = (program: string, words: string): string =>
  execFileSync(program, words.split(' '), { encoding: 'utf8', maxBuffer: 1 << 28 });

async function until(words: string, holds: (output: string) => boolean): Promise<void> {
  for (let tries = 0; !holds(run('kubectl', words)); tries++) {
    if (tries === 600) throw new Error(`Timed out waiting on kubectl ${words}`);
    await sleep(1000);
  }
}

/** Also waits for the scheduler to give up on the pods that fit nowhere. */
async function fill(words: string, unschedulable = 2): Promise<void> {
  console.error(`Filling the lab: ${words}`);
  run(process.execPath, `test/cluster/lab/fill.mjs ${words}`);
  await until(
    'get --raw /api/v1/pods?resourceVersion=0&fieldSelector=spec.nodeName=',
    (pods) => pods.split('"Unschedulable"').length > unschedulable,
  );
}

const time = ({ milliseconds }: Cost): string =>
  milliseconds < 1000 ? `${milliseconds.toFixed(0)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
const cost = (one: Cost): string => `${time(one)}, ${one.megabytes.toFixed(0)} MB`;

function print(work: string, ours: string, peer: string, result: string, target: string, holds: boolean): void {
  console.log(`| ${[work, ours, peer, result, `${target}: ${holds ? 'met' : '**missed**'}`].join(' | ')} |`);
}

function compare(work: string, ours: Cost, peerName: string, peer: Cost, most: number, megabytes?: number): void {
  const ratio = ours.milliseconds / peer.milliseconds;
  const target = `${most.toFixed(1)} ×${megabytes ? `, ${megabytes} MB` : ''}`;
  const holds = ratio <= most && ours.megabytes <= (megabytes ?? Infinity);
  print(work, cost(ours), `${peerName}: ${cost(peer)}`, `${ratio.toFixed(2)} ×`, target, holds);
}

async function withKubelets(wanted: Wanted): Promise<void> {
  run('kubectl', 'create namespace shop');
  await until('get serviceaccounts -n shop -o name', (names) => names.includes('default'));
  run('kubectl', 'run bound -n shop --image localhost:5000/hang/app:1 --overrides {"spec":{"nodeName":"node-a"}}');
  await until('get events -n shop -o json', (events) => events.includes('Pulling image'));
  // The first runs fill the plugin's code cache and oc's discovery cache.
  await sideBySide(3, BOUND, DESCRIBE);
  if (wanted('bound')) {
    const [ours, peer] = await sideBySide(SHORT_RUNS, BOUND, DESCRIBE);
    compare('One bound pod, whose pull hangs', ours, '`oc describe pod`', peer, 1);
  }
  if (wanted('latency')) {
    const ours = await throughSlowProxy(BOUND);
    const result = `${ours.roundTrips} round trips`;
    print('The same, 100 ms added to each request', cost(ours), '', result, '4', ours.roundTrips <= 4);
  }
}

async function boundAmongMany(work: string, few: Cost): Promise<void> {
  const { urls } = await throughSlowProxy(BOUND);
  const listing = urls.find((url) => url.startsWith('/api/v1/pods') && !url.includes('spec.nodeName'));
  if (listing) throw new Error(`One bound pod took a cluster-wide list: ${listing}`);
  const [many] = await sideBySide(SHORT_RUNS, BOUND);
  compare(work, many, 'itself on 2 nodes', few, 1.5);
}

async function withManyNodes(wanted: Wanted): Promise<void> {
  await fill('2 30');
  await fill('bound');
  await timeOnce(BOUND);
  const [onTwo] = await sideBySide(SHORT_RUNS, BOUND);
  await fill('100 30');
  const [onHundred] = await sideBySide(LONG_RUNS, UNSCHEDULABLE);
  await fill('1000 30');
  if (wanted('large')) await boundAmongMany('One bound pod among 30,000 on 1,000 nodes', onTwo);
  if (wanted('unschedulable') || wanted('growth')) {
    const [ours, peer] = await sideBySide(LONG_RUNS, UNSCHEDULABLE, GET_PODS);
    compare('One unschedulable pod there, every node judged', ours, '`kubectl get pods -A`', peer, 0.3, 300);
    compare('The same, against a tenth of the cluster', ours, 'itself on 100 nodes', onHundred, 10);
  }
  if (wanted('events')) {
    await fill('events 30000');
    await boundAmongMany('The bound pod there, with 30,000 `Pulling` events', onTwo);
  }
  if (wanted('all')) {
    await fill('stuck 50 10', 502);
    const [ours, peer] = await sideBySide(LONG_RUNS, ALL, GET_PODS);
    compare('`-A` there, 500 unschedulable pods of 50 workloads', ours, '`kubectl get pods -A`', peer, 0.5, 400);
  }
}

export const LABS = [
  { nodes: 'node-a node-b', rows: ['bound', 'latency'], measure: withKubelets },
  { nodes: '', rows: ['large', 'unschedulable', 'growth', 'events', 'all'], measure: withManyNodes },
];
