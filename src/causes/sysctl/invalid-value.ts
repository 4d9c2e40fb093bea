import { sandboxErrorOf } from '../../facts/sandbox-error';
import { expectedValue, isInvalidValue, isSameSysctl, type Sysctl } from '../../kube';
import { defineCause, listed, observed, quoteIfAny } from '../authoring';
import { forSandboxError } from '../shared/sandbox-error';
import { failedWrite } from './shared/errors';
import { editSysctls, removeSysctls } from './shared/fixes';
import { requestedSysctls } from './shared/requested';

const SWITCHES: [RegExp, string][] = [
  [/^(true|yes|on|enabled?)$/i, '1'],
  [/^(false|no|off|disabled?)$/i, '0'],
];

/** The valid form of a common mistake: `true` for 1, or `1024-65000` for two numbers. */
function corrected(sysctl: Sysctl): string | undefined {
  const bare = sysctl.value.replace(/["']/g, '').trim();
  const value = SWITCHES.find(([words]) => words.test(bare))?.[1] ?? bare.replace(/(?<=\d)[,:-] ?(?=\d)/g, ' ');
  const isValid = expectedValue(sysctl.name) && !isInvalidValue({ ...sysctl, value });
  return isValid && value !== sysctl.value ? value : undefined;
}

export default defineCause({
  code: 'sysctl/invalid-value',
  stage: 'sandbox',
  title: "The kernel rejects a sysctl's value.",
  explain:
    'Kubernetes checks the names of sysctls and never their values. The runtime writes them while it creates the ' +
    'sandbox, the kernel answers "invalid argument", and the pod stays in ContainerCreating, on old clusters with ' +
    'only "Error syncing pod". The values of the common sysctls are checked here, so no event is needed.',
  details: { sysctls: 'The rejected values, by name.' },
  detect(ctx, code) {
    const failed = failedWrite(ctx, code);
    const bad = requestedSysctls(ctx).filter(
      (sysctl) => isInvalidValue(sysctl) || (failed && isSameSysctl(sysctl.name, failed.name)),
    );
    const names = bad.length > 0 || !failed ? bad.map(({ name }) => name) : [failed.name];
    if (names.length === 0) return undefined;
    const rules = names.flatMap((name) => {
      const expected = expectedValue(name);
      return expected ? observed('kernel', `${name} takes ${expected}. Kubernetes does not check values.`) : [];
    });
    const corrections = new Map(bad.map((sysctl) => [sysctl.name, corrected(sysctl)]));
    const isCorrectable = bad.length > 0 && [...corrections.values()].every((value) => value !== undefined);
    const settings = [...corrections].map(([name, value = '']) => `${name} to "${value}"`);
    const error = sandboxErrorOf(ctx);
    // A follow-on error names no cause, so this one accounts for it.
    const explained = failed || error?.row?.followOn ? error : undefined;
    return forSandboxError(ctx, explained, {
      summary: `The kernel rejects ${bad.length > 0 ? listed(bad.map(({ name, value }) => `the value "${value}" for ${name}`)) : `its value for ${listed(names)}`}.`,
      details: { sysctls: Object.fromEntries(bad.map(({ name, value }) => [name, value])) },
      evidence: [...rules, ...quoteIfAny(failed)],
      fixes: [
        isCorrectable
          ? editSysctls(ctx, `Set ${listed(settings)}`, corrections)
          : removeSysctls(ctx, names, ', or give it a value that the kernel takes'),
      ],
    });
  },
});
