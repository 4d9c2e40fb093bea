import type { Raw } from '../../objects';
import type { Field } from '../fields';
import { timestampOf } from '../times';
import { containersIn, describedContainer, resourcesOf, statusOf } from './containers';
import { conditionsOf, deletionOf, describedSelector, pairsOf } from './metadata';
import type { DescribeOutput } from './output';
import { volumesOf } from './volumes';

const TOLERATION = /^([\w./-]*)(?:=([\w.-]*))?(?::(Exists|Equal))?(?::(\w+))?( ?op=Exists)?(?: for (\d+)s)?$/;
const SPREAD = /^(\S+):(\w+) when max skew (\d+) is exceeded(?: for selector (.*))?$/;

function tolerationOf(line: string): Raw[] {
  if (line === 'op=Exists') return [{ operator: 'Exists' }];
  const [matched, key, value, operator, effect, exists, seconds] = TOLERATION.exec(line) ?? [];
  if (matched === undefined) return [];
  // Before Kubernetes 1.19 the operator was not printed, and with no value it is nearly always Exists.
  const isAny = exists !== undefined || operator === 'Exists' || !value;
  return [
    {
      key: key || undefined,
      value: value || undefined,
      operator: isAny ? 'Exists' : undefined,
      effect,
      tolerationSeconds: seconds === undefined ? undefined : Number(seconds),
    },
  ];
}

/** What pods and templates print alike. */
export function podSpecOf(fields: Field): Raw {
  const resources = fields.child('Resources');
  return {
    containers: containersIn(fields, 'Containers')?.map(describedContainer),
    initContainers: containersIn(fields, 'Init Containers')?.map(describedContainer),
    resources: resources && resourcesOf(resources),
    volumes: volumesOf(fields),
    nodeSelector: pairsOf(fields.child('Node-Selectors')),
    tolerations: fields.child('Tolerations')?.lines().flatMap(tolerationOf),
    topologySpreadConstraints: fields
      .child('Topology Spread Constraints')
      ?.matches(SPREAD)
      .map(([, topologyKey, whenUnsatisfiable, skew, selector]) => ({
        topologyKey,
        whenUnsatisfiable,
        maxSkew: Number(skew),
        labelSelector: describedSelector(selector),
      })),
    priority: fields.number('Priority'),
    priorityClassName: fields.get('Priority Class Name', 'PriorityClassName'),
    runtimeClassName: fields.get('Runtime Class Name'),
    serviceAccountName: fields.get('Service Account'),
  };
}

export function podOf({ fields }: DescribeOutput, now: number): Raw {
  const statuses = (section: string): Raw[] | undefined => {
    const found = containersIn(fields, section)?.flatMap((container) => statusOf(container, now));
    return found?.length ? found : undefined;
  };
  return {
    metadata: deletionOf(fields, now),
    spec: { ...podSpecOf(fields), nodeName: fields.get('Node')?.split('/')[0] || undefined },
    status: {
      phase: /^(Pending|Running|Succeeded|Failed|Unknown)\b/.exec(fields.get('Status') ?? '')?.[0],
      reason: fields.get('Reason'),
      message: fields.get('Message'),
      startTime: timestampOf(fields.get('Start Time'), now),
      podIP: fields.get('IP'),
      qosClass: fields.get('QoS Class', 'QoS Tier'),
      nominatedNodeName: fields.get('NominatedNodeName'),
      conditions: conditionsOf(fields),
      containerStatuses: statuses('Containers'),
      initContainerStatuses: statuses('Init Containers'),
    },
  };
}
