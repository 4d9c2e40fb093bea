import { requestedSysctls } from '../../facts/sysctls';
import { editSysctls, removeSysctls } from '../../fixes/sysctls';
import type { Event } from '../../kube/objects/event';
import { expectedValue, isInvalidValue, isSameSysctl, normaliseSysctl, type Sysctl } from '../../kube/sysctls';
import { defineCause, listed, quoteEvent, type PodContext } from '../authoring';
import { lastSandboxError } from '../sandbox/last-error';

const WRITE =
  /\/proc\/sys\/([\w./-]{1,253})`?: (invalid argument|numerical result out of range|no such file or directory|permission denied|read-only file system)/i;

const SHARED = /sysctl \\{0,7}"([\w./-]{1,253})\\{0,7}" is not in a separate kernel namespace/;

/** The runtime's complaint about writing one of the pod's sysctls, if that is why its last sandbox failed. */
export function failedWrite(ctx: PodContext): { name: string; isBadValue: boolean; event: Event } | undefined {
  const event = lastSandboxError(ctx);
  const shared = SHARED.exec(event?.message ?? '')?.[1];
  if (event && shared) return { name: shared, isBadValue: false, event };
  const [, path, error = ''] = WRITE.exec(event?.message ?? '') ?? [];
  if (!event || path === undefined) return undefined;
  const [name, isBadValue] = [normaliseSysctl(path), /invalid|range/i.test(error)];
  // Network plugins and runtimes write sysctls of their own, but with valid values.
  const requested = requestedSysctls(ctx);
  const isOwn =
    requested.some((sysctl) => isSameSysctl(sysctl.name, name)) ||
    (requested.length === 0 && !/network|\bcni\b/i.test(event.message) && (isBadValue || /no such/i.test(error)));
  return isOwn ? { name, isBadValue, event } : undefined;
}

const SWITCHES: [RegExp, string][] = [
  [/^(true|yes|on|enabled?)$/i, '1'],
  [/^(false|no|off|disabled?)$/i, '0'],
];

/** What was probably meant: `true` for 1, or `1024-65000` for two numbers. */
function corrected(sysctl: Sysctl): string | undefined {
  const bare = sysctl.value.replace(/["']/g, '').trim();
  const value = SWITCHES.find(([words]) => words.test(bare))?.[1] ?? bare.replace(/(?<=\d)[,:-] ?(?=\d)/g, ' ');
  return value !== sysctl.value && expectedValue(sysctl.name) && !isInvalidValue({ ...sysctl, value })
    ? value
    : undefined;
}

export const sysctlInvalidValue = defineCause({
  code: 'sysctl/invalid-value',
  stage: 'sandbox',
  title: "The kernel rejects a sysctl's value.",
  explain:
    'Kubernetes checks the names of sysctls and never their values. The runtime writes them while it creates the ' +
    'sandbox, the kernel answers "invalid argument", and the pod stays in ContainerCreating, on old clusters with ' +
    'only "Error syncing pod". The values of the common sysctls are checked here, so no event is needed.',
  details: { sysctls: 'The rejected values, by name.' },
  detect(subject) {
    const write = failedWrite(subject);
    const failed = write?.isBadValue ? write : undefined;
    const bad = requestedSysctls(subject).filter(
      (sysctl) => isInvalidValue(sysctl) || (failed && isSameSysctl(sysctl.name, failed.name)),
    );
    const names = bad.length > 0 || !failed ? bad.map(({ name }) => name) : [failed.name];
    if (names.length === 0) return undefined;
    const rules = names.flatMap((name) => {
      const expected = expectedValue(name);
      return expected ? { source: 'kernel', text: `${name} takes ${expected}. Kubernetes does not check values.` } : [];
    });
    const corrections = new Map(bad.map((sysctl) => [sysctl.name, corrected(sysctl)]));
    const isCorrectable = bad.length > 0 && [...corrections.values()].every((value) => value !== undefined);
    const settings = [...corrections].map(([name, value = '']) => `${name} to "${value}"`);
    return {
      summary: `The kernel rejects ${bad.length > 0 ? listed(bad.map(({ name, value }) => `the value "${value}" for ${name}`)) : `its value for ${listed(names)}`}.`,
      details: { sysctls: Object.fromEntries(bad.map(({ name, value }) => [name, value])) },
      evidence: [...rules, ...(failed ? [quoteEvent(failed.event)] : [])],
      fixes: [
        isCorrectable
          ? editSysctls(subject, `Set ${listed(settings)}`, corrections)
          : removeSysctls(subject, names, ', or give it a value that the kernel takes'),
      ],
    };
  },
});
