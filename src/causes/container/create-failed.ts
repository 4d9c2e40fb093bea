import { referencesIn } from '../../facts/references';
import { startErrorsOf, type StartError } from '../../facts/start-errors';
import { captured } from '../../messages/match';
import type { Fix } from '../../model/report';
import { defineCause, nodeNoun, type Detection, type PodContext } from '../authoring';
import { legacyAdvise, legacyRuntimeLog, legacyTryAnotherNode } from '../legacy/advice';
import { isStarved } from '../sandbox/error-memory-limit';
import { NON_ROOT } from './non-root';

const PROGRAM = /exec: "([^"]*)"|executable file `([^`]+)`|exec (\/\S{1,500}):/;

/** `ofNode` marks the faults that another node may not have. */
const FAULTS: { when: RegExp; what: string; fix: string; ofNode?: boolean }[] = [
  { when: /PostStartHook|lifecycle hook/, what: 'its postStart hook fails', fix: 'Mend or remove lifecycle.postStart' },
  {
    when: /exec format error/,
    what: 'PROGRAM is built for another architecture, or is a script with no #! line',
    fix: "Use an image for the node's architecture",
  },
  {
    when: /executable file (`[^`]{1,500}` )?not found|exec(: "[^"]*")?:? (stat )?\S{1,500}: no such file/,
    what: 'its image has no PROGRAM',
    fix: 'Correct its command, where the program and each argument are separate items, or use an image that has the program',
  },
  {
    when: /exec: "[^"]*": (permission denied|is a directory)/,
    what: 'PROGRAM is not executable',
    fix: 'Make the file executable; a ConfigMap volume needs a defaultMode such as 0755',
  },
  {
    when: /operating system (of the container )?does not match/,
    what: "its image is for another Windows build than the node's",
    fix: 'Use an image for that build, or a nodeSelector on node.kubernetes.io/windows-build',
  },
  {
    when: /no command specified/i,
    what: 'neither it nor its image has a command',
    fix: 'Give the container a command, or the image an ENTRYPOINT',
  },
  {
    when: /subPath/i,
    what: 'the subPath of one of its mounts cannot be prepared',
    fix: 'Check that the volume has that path, and that the node may create and read it there',
  },
  {
    when: /not a directory|mount a directory onto a file/,
    what: 'one of its mounts puts a directory on a file, or the reverse',
    fix: "Correct the mountPath, or a subPath that is not one of the volume's keys",
  },
  {
    when: /read-only file system/,
    what: 'a mount point cannot be made on a read-only file system',
    fix: 'Move the mount out of the read-only volume, or the hostPath to a writable place',
  },
  {
    when: /shared (or slave )?mount/,
    what: 'its mountPropagation needs a shared mount on the node',
    fix: 'Make the mount shared, with mount --make-rshared',
    ofNode: true,
  },
  {
    when: /chdir to cwd/,
    what: 'its user cannot enter its working directory',
    fix: 'Change workingDir or runAsUser, or the permissions in the image',
  },
  {
    when: /unable to find user|no users found|no matching entries in passwd/,
    what: "its user is not in the image's /etc/passwd",
    fix: 'Set a numeric runAsUser',
  },
  {
    when: /nul byte|invalid UTF-8|setenv: invalid argument/,
    what: 'one of its variables holds binary data',
    fix: 'Mount that value as a file, or check its base64 encoding',
  },
  {
    when: /argument list too long/,
    what: 'its environment is too large',
    fix: 'Set enableServiceLinks: false, or mount large values as files',
  },
  {
    when: /nvidia|CDI devices/i,
    what: 'its devices cannot be set up',
    fix: "Check the node's device driver and container toolkit",
    ofNode: true,
  },
  {
    when: /seccomp|apparmor/i,
    what: 'its seccomp or AppArmor profile cannot be applied',
    fix: 'Install the profile on the node',
    ofNode: true,
  },
  {
    when: /no space left on device/,
    what: 'the node has run out of disk or of a kernel table',
    fix: 'Free space on the node',
    ofNode: true,
  },
  {
    when: /failed to sync \w+ cache/,
    what: 'the kubelet cannot fetch a ConfigMap or Secret in time',
    fix: "Check the node's connection to the API server",
    ofNode: true,
  },
  {
    when: /is reserved|already in use|deadline exceeded|system load/,
    what: 'the runtime does not answer in time',
    fix: 'Look for a saturated disk, a hanging mount, or SELinux relabelling a volume with very many files',
    ofNode: true,
  },
];

function toDetection(ctx: PodContext, { container, text, evidence }: StartError): Detection {
  const fault = FAULTS.find(({ when }) => when.test(text));
  const program = captured(PROGRAM, text);
  const what = fault?.what
    .replace('PROGRAM', () => (program ? `program ${JSON.stringify(program)}` : 'such program'))
    .replace(/^(such )?program/, 'its program');
  const onNode = (summary: string): Fix => legacyAdvise('node', summary, ...legacyRuntimeLog(ctx));
  const fixes = fault
    ? fault.ofNode
      ? [...legacyTryAnotherNode(ctx), onNode(fault.fix)]
      : [legacyAdvise('namespace', fault.fix)]
    : [
        legacyAdvise('namespace', `Check the command, mounts and securityContext of ${container} against the message`),
        onNode(`Find the runtime's own account on ${nodeNoun(ctx)}`),
      ];
  return {
    summary: `Container ${container} cannot be started${what ? `: ${what}` : ''}.`,
    details: { container },
    evidence: [evidence],
    fixes,
  };
}

export const createFailed = defineCause({
  code: 'container/create-failed',
  title: 'The runtime cannot create or start a container.',
  explain:
    'The image is there, but the process never ran, so there is no log: the command is not in the image, a mount ' +
    "does not fit its target, or the node's runtime failed. It shows as CreateContainerError, RunContainerError or " +
    'StartError, and between tries as CrashLoopBackOff, like a program that did start.',
  details: { container: "The container's name." },
  stage: 'containers',
  detect: (subject) =>
    startErrorsOf(subject)
      .filter(({ text }) => !NON_ROOT.test(text) && referencesIn(text).length === 0 && !isStarved(subject, text))
      .map((error) => toDetection(subject, error)),
});
