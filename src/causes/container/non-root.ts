import { UNPRIVILEGED_USER, projectUser } from '../../facts/project';
import { startErrorsOf } from '../../facts/start-errors';
import { allContainers } from '../../kube/requests';
import { captured } from '../../messages/match';
import type { Fix } from '../../model/report';
import { defineCause, listed, observed, type Detection, type Evidence, type PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { legacyChangePod, legacyContainerPatch } from '../legacy/change-pod';

export const NON_ROOT = /has runAsNonRoot and image|breaks non-root policy/;

/** Names that have the same ID in every image. */
const KNOWN_USERS = new Map([
  ['nonroot', UNPRIVILEGED_USER],
  ['nobody', 65534],
]);

function tell(ctx: PodContext, containers: string[], text: string, evidence: Evidence): Detection {
  const set = (summary: string, securityContext: object): Fix =>
    legacyChangePod(
      ctx,
      summary,
      legacyContainerPatch(
        ctx,
        containers.map((name) => ({ name, securityContext })),
      ),
    );
  const user = captured(/non-numeric user \(([^()]+)\)/, text);
  const isNamed = user !== undefined && user !== 'root';
  const id = projectUser(ctx) ?? (isNamed ? KNOWN_USERS.get(user) : UNPRIVILEGED_USER);
  const why = isNamed
    ? `its image gives its user as the name ${user}, which the kubelet cannot check`
    : text.includes('and image')
      ? 'its image runs as root'
      : 'its runAsUser is 0';
  return {
    summary: `Container ${listed(containers)} has runAsNonRoot, and ${why}.`,
    rank: text ? 0 : 1,
    details: { containers, user },
    evidence: [evidence],
    fixes: [
      id === undefined
        ? legacyAdvise(
            'namespace',
            `Set securityContext.runAsUser to the numeric ID of ${user ?? 'its user'} in the image`,
          )
        : set(`Set runAsUser: ${id}${isNamed ? '' : ', if the image can run as that user'}`, { runAsUser: id }),
      isNamed
        ? legacyAdvise('namespace', 'Build the image with a numeric USER')
        : set("Let it run as root, if the namespace's policy allows that", { runAsNonRoot: false }),
    ],
  };
}

export const nonRoot = defineCause({
  code: 'container/non-root',
  title: 'The container must not run as root, and would, or might.',
  explain:
    'With runAsNonRoot the kubelet starts a container only if it can tell that its user is not 0. It cannot look ' +
    "into the image's /etc/passwd, so a USER given by name is refused even where that user is not root. A numeric " +
    'runAsUser, or a numeric USER in the image, satisfies it.',
  details: { containers: 'The containers that are refused.', user: "The image's user, where it is a name." },
  stage: 'containers',
  detect(subject) {
    const errors = startErrorsOf(subject).filter(({ text }) => NON_ROOT.test(text));
    const [first] = errors;
    if (first)
      return tell(
        subject,
        errors.map(({ container }) => container),
        first.text,
        first.evidence,
      );
    const { spec } = subject.pod;
    const contradictory = allContainers(spec).filter(({ securityContext }) => {
      const { runAsNonRoot, runAsUser } = { ...spec.securityContext, ...securityContext };
      return runAsNonRoot && runAsUser === 0;
    });
    const evidence = observed('spec', "A container's securityContext takes what it leaves out from the pod's.");
    return contradictory.length > 0
      ? tell(
          subject,
          contradictory.map(({ name }) => name),
          '',
          evidence,
        )
      : undefined;
  },
});
