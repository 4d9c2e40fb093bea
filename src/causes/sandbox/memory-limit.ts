import { matchError } from '../../facts/errors';
import { sandboxErrorOf } from '../../facts/sandbox-error';
import { startErrorsOf } from '../../facts/start-errors';
import { allContainers, formatQuantity, fromUnits, MEBIBYTE, parseQuantity } from '../../kube';
import type { Container, Quantity } from '../../kube';
import { MEMORY_LIMIT_ERRORS } from '../../messages/sandbox';
import { defineCause, editContainers, fix, listed, observed, quoteError } from '../authoring';
import type { Detection, FixPlan, PodContext } from '../authoring';
import { explaining } from '../shared/sandbox-error';

/** No runtime starts a container in less. */
const HOPELESS = MEBIBYTE / 4n;
/** runc's own start-up has been seen to need about 20 MB. */
const TIGHT = 32n * MEBIBYTE;

const limitOf = ({ resources }: Container): Quantity => parseQuantity(resources?.limits?.memory) ?? 0n;

const limitedBelow = ({ pod }: PodContext, most: Quantity): Container[] =>
  allContainers(pod.spec).filter((container) => limitOf(container) > 0n && limitOf(container) < most);

/** `512m` and a bare `512` both stand for `512Mi`. The API server stores `2000m` as `2`. */
function inMebibytes(written: string | undefined): string | undefined {
  const amount = parseQuantity(written) ?? 0n;
  if (amount <= 0n || amount > fromUnits(64 * 1024)) return undefined;
  return `${String(amount < fromUnits(32) ? amount : amount / 1000n)}Mi`;
}

function raise(ctx: PodContext, containers: Container[]): FixPlan {
  const changes = containers.map(({ name, resources }) => {
    const [limit = '64Mi', request] = [
      inMebibytes(resources?.limits?.memory),
      inMebibytes(resources?.requests?.memory),
    ];
    const fits = request && (parseQuantity(request) ?? 0n) <= (parseQuantity(limit) ?? 0n);
    return { name, resources: { limits: { memory: limit }, ...(fits && { requests: { memory: request } }) } };
  });
  const limits = listed([...new Set(changes.map(({ resources }) => resources.limits.memory))]);
  return changes.length > 0
    ? editContainers(ctx, `Set the memory limit to ${limits}`, changes)
    : fix('namespace', 'Raise the memory limit, and check that it is written with Mi and not m');
}

function describeLimit(container: Container): string {
  const written = container.resources?.limits?.memory ?? '';
  const bytes = Number(limitOf(container)) / 1000;
  if (limitOf(container) >= HOPELESS)
    return `${formatQuantity(limitOf(container), 'memory')}, too little for the runtime to start it`;
  const mistake = written.endsWith('m')
    ? ': m means thousandths, not megabytes'
    : /\d$/.test(written)
      ? ': it has no unit'
      : '';
  return `${written}, which is ${bytes} bytes${mistake}`;
}

function detect(ctx: PodContext): Detection | undefined {
  const [hopeless, tight] = [limitedBelow(ctx, HOPELESS), limitedBelow(ctx, TIGHT)];
  const current = sandboxErrorOf(ctx);
  const sandbox = current?.code === 'sandbox/runtime' ? current : undefined;
  const matches = [...(sandbox ? [sandbox] : []), ...startErrorsOf(ctx)]
    .map(({ source, text }) => matchError(ctx, MEMORY_LIMIT_ERRORS, { source, text }))
    .filter(({ row }) => row && (!row.indirect || tight.length > 0));
  const error = matches[0] ?? (hopeless.length > 0 ? sandbox : undefined);
  const containers = hopeless.length > 0 || !error ? hopeless : tight;
  const [first] = containers;
  if (!error && !first) return undefined;
  const detection: Detection = {
    summary: first
      ? `The memory limit of container ${first.name} is ${describeLimit(first)}.`
      : 'Its memory limit is too low for the runtime to start it.',
    confidence: hopeless.length === 0 && matches[0]?.row?.indirect ? 'likely' : 'confirmed',
    alsoExplains: matches,
    details: { containers: containers.map(({ name }) => name) },
    evidence: [
      error
        ? quoteError(error)
        : observed('spec', "The kernel kills a container's first process when it exceeds the limit."),
    ],
    fixes: [raise(ctx, containers)],
  };
  return sandbox && error?.text === sandbox.text
    ? explaining(ctx, sandbox, detection)
    : { ...detection, stage: 'containers', explains: error };
}

export default defineCause({
  code: 'sandbox/memory-limit',
  title: 'The memory limit is too low for a container to start.',
  explain:
    'In a quantity, m means thousandths: a memory limit of 512m is half a byte, and a bare 512 is 512 bytes. The ' +
    "API server accepts both. The kernel then kills the runtime's first process, which shows as a broken pipe or a " +
    'reset connection that never mentions memory. A limit of a few megabytes can do the same.',
  details: { containers: 'The containers whose limit is too low.' },
  stage: 'sandbox',
  until: 'containers',
  detect,
});
