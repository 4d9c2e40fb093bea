import type { SandboxError } from '../../facts/sandbox-error';
import { kubeletOf, type KubeletSettings } from '../../kubelet/effective';
import { captured, matchMessage } from '../../messages/match';
import { PULL_ERRORS } from '../../messages/pull';
import type { Fix } from '../../model/report';
import { nodeNoun, nodeRefs, observed, type Detection, type PodContext } from '../authoring';
import { legacyAdvise, legacyRuntimeLog, legacyTryAnotherNode } from '../legacy/advice';
import { legacyChangePod } from '../legacy/change-pod';
import { legacyChangeKubelet } from '../legacy/kubelet';

interface Fault {
  when: RegExp;
  what: string;
  fix: string;
  /** The kubelet setting that bears on it, and the value that mends it where there is just one. */
  setting?: keyof KubeletSettings;
  value?: string;
}

const FAULTS: Fault[] = [
  {
    when: /expected cgroupsPath to be of format|should be a valid slice|did not receive slice as parent/,
    what: "the runtime uses the systemd cgroup driver, and the kubelet's cgroupDriver is cgroupfs",
    fix: 'Set cgroupDriver: systemd on the kubelet',
    setting: 'cgroupDriver',
    value: 'systemd',
  },
  {
    when: /received systemd slice as parent/,
    what: "the runtime uses the cgroupfs driver, and the kubelet's cgroupDriver is systemd",
    fix: "Set CRI-O's cgroup_manager to systemd",
    setting: 'cgroupDriver',
  },
  {
    when: /no space left on device|disk quota exceeded/i,
    what: 'it has run out of disk, inodes or a kernel table',
    fix: 'Check the disks and /run; if they have room, look for leaked cgroups, mounts, inotify watches or keyrings',
  },
  {
    when: /resource temporarily unavailable|failed to create new OS thread|pthread_create failed/i,
    what: 'no new process can be started',
    fix: "Find what uses up the node's processes, or raise podPidsLimit if it is very low",
    setting: 'podPidsLimit',
  },
  {
    when: /too many open files/,
    what: 'the runtime has run out of file handles',
    fix: "Raise the runtime's LimitNOFILE and the node's fs.inotify limits",
  },
  {
    when: /cannot allocate memory/,
    what: 'the kernel has no memory for it',
    fix: 'Drain and reboot the node; old kernels leak memory cgroups',
  },
  {
    when: /resolv\.conf: no such file/,
    what: "the file that the kubelet's resolvConf names is missing",
    fix: "Start systemd-resolved, or point the kubelet's resolvConf to a file that exists",
  },
  {
    when: /init-p|child's pid from pipe/,
    what: 'its first process dies at once',
    fix: "Read dmesg for an OOM kill, and check user.max_user_namespaces and the kubelet's podPidsLimit",
  },
  {
    when: /operating system (of the container )?does not match/,
    what: 'its pause image is for another Windows build',
    fix: "Give the runtime a pause image for the node's Windows build",
  },
  {
    when: /seccomp/,
    what: 'its seccomp profile cannot be loaded',
    fix: "Put the profile under the kubelet's seccomp folder, or check the runtime's seccomp support",
  },
  {
    when: /apparmor/i,
    what: 'its AppArmor profile cannot be applied',
    fix: 'Load the profile, and check that apparmor_parser is installed',
  },
  {
    when: /code = Unavailable|Cannot connect to the Docker daemon/,
    what: 'the runtime is not answering',
    fix: 'Start or restart the container runtime',
  },
  {
    when: /deadline ?exceeded|is reserved|operation timeout|timed out/i,
    what: 'the runtime does not answer in time',
    fix: "Look for a saturated disk or a hanging network plugin; a sandbox gets twice the kubelet's runtimeRequestTimeout",
    setting: 'runtimeRequestTimeout',
  },
];

function missingHandler(ctx: PodContext, text: string): Detection | undefined {
  const handler = captured(
    /no runtime for "([^"]+)" is configured|failed to find runtime handler (\S+)|RuntimeHandler "([^"]+)" not supported/,
    text,
  );
  if (handler === undefined) return undefined;
  const name = ctx.pod.spec.runtimeClassName;
  const without = name
    ? [
        legacyChangePod(ctx, 'Remove runtimeClassName, if the pod can do without it', {
          spec: { runtimeClassName: null },
        }),
      ]
    : [];
  return {
    summary: `The runtime on ${nodeNoun(ctx)} has no handler ${handler}, which the pod's RuntimeClass ${name ? `${name} ` : ''}needs.`,
    culprits: [...(name ? [{ kind: 'RuntimeClass', name }] : []), ...nodeRefs(ctx)],
    evidence: [],
    fixes: [
      ...without,
      legacyAdvise('cluster', `Give the RuntimeClass a scheduling.nodeSelector for the nodes that have ${handler}`),
      legacyAdvise('node', `Install ${handler}, and add it to the runtime's configuration`),
    ],
  };
}

const LONG_HOSTNAME: Detection = {
  summary: "The pod's full name is longer than the 64 characters that a hostname may have.",
  evidence: [],
  fixes: [
    {
      summary: 'Shorten its name or subdomain, or drop setHostnameAsFQDN',
      access: 'namespace',
      disruptive: false,
      steps: [],
    },
  ],
};

export function tellRuntime(ctx: PodContext, { text }: SandboxError): Detection {
  const missing = missingHandler(ctx, text);
  if (missing) return missing;
  if (/failed to construct FQDN/i.test(text)) return LONG_HOSTNAME;
  const { view, cli, pod } = ctx;
  const node = pod.spec.nodeName;
  const { what, fix, setting, value } = FAULTS.find(({ when }) => when.test(text)) ?? {};
  const actual = node && setting ? kubeletOf(view.optional, node).value?.[setting] : undefined;
  const steps =
    node && setting && value
      ? legacyChangeKubelet(view.optional, cli, node, { [setting]: value })
      : legacyRuntimeLog(ctx);
  return {
    summary: `The container runtime on ${nodeNoun(ctx)} cannot create the pod's sandbox${what ? `: ${what}` : ''}.`,
    fault: `runtime ${nodeNoun(ctx)} ${what ?? ''}`,
    details: { setting },
    culprits: nodeRefs(ctx),
    evidence:
      setting && actual !== undefined
        ? [observed('kubelet', `The kubelet has ${setting}: ${JSON.stringify(actual)}.`)]
        : [],
    fixes: [
      ...legacyTryAnotherNode(ctx),
      legacyAdvise('node', fix ?? "Find the runtime's own account of it", ...steps),
    ],
  };
}

const PULL_OUTCOMES: Record<string, string> = {
  denied: 'the registry denies access',
  'not-found': 'the registry does not have it',
  unreachable: 'the registry cannot be reached',
  tls: "the registry's TLS is not accepted",
  'rate-limited': 'the registry is rate-limiting',
  platform: "it is not built for the node's platform",
  'no-space': 'the disk is full',
};

export function tellPauseImage(ctx: PodContext, { text }: SandboxError): Detection {
  const node = nodeNoun(ctx);
  const image = captured(
    /image "([^"]+)"|docker:\/\/(\S{1,500}):\s|No such image: (\S+)|pull failed for ([^\s,]+)/,
    text,
  );
  const outcome = PULL_OUTCOMES[matchMessage(PULL_ERRORS, text)?.row.code.replace('image-pull/', '') ?? ''];
  const fixes: Fix[] = [
    ...legacyTryAnotherNode(ctx),
    legacyAdvise(
      'node',
      `Pull or load the pause image on ${node}, with credentials if it needs them, and pin it against garbage collection`,
    ),
    legacyAdvise('node', "Point containerd's sandbox_image, or CRI-O's pause_image, to a copy that the node can pull"),
  ];
  return {
    summary: `${node} cannot get the pause image${image ? ` ${image}` : ''} that every pod needs${outcome ? `: ${outcome}` : ''}.`,
    fault: `pause image ${node}`,
    details: { image },
    culprits: nodeRefs(ctx),
    evidence: [observed('node', "The runtime pulls this image by itself, so the pod's imagePullSecrets do not apply.")],
    fixes,
  };
}
