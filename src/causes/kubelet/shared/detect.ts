import type { KubeletContext } from '../../../facts/context';
import { groupProblems, type ConfigProblem } from '../../../kubelet/checks/problem';
import type { Kubelet } from '../../../kubelet/kubelet';
import type { Detection } from '../../cause';
import { explainProblems } from '../../shared/kubelet-problems';

export const PROBLEM_DETAILS = {
  fields: 'The configuration fields concerned; a flag that has no field is written with its dashes',
  stopsKubelet: 'Whether the kubelet exits over it',
};

/** Reports those of the context's problems that have the cause's code. */
export const reportProblems = ({ kubelet, problems }: KubeletContext, code: string): Detection[] =>
  groupProblems(problems)
    .filter(([problem]) => `kubelet/${problem.code}` === code)
    .map((group) => explainProblems(kubelet, group));

/** For a cause that finds its problems itself. */
export function withOwnCheck(check: (kubelet: Kubelet) => ConfigProblem[]) {
  return ({ kubelet }: KubeletContext, code: string): Detection[] =>
    reportProblems({ kubelet, problems: check(kubelet) }, code);
}
