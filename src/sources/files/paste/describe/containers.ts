import type { Raw } from '../../objects';
import type { Field } from '../fields';
import { timestampOf } from '../times';

/** The containers of one section. Whatever else stands there is the rest of some wrapped line. */
export const containersIn = (fields: Field, section: string): Field[] | undefined =>
  fields.child(section)?.children.filter(({ key, children }) => /^[a-z0-9-]+$/.test(key) && children.length > 0);

function portsOf(container: Field): Raw[] | undefined {
  const listed = (...keys: string[]): string[][] | undefined =>
    container
      .get(...keys)
      ?.split(',')
      .map((port) => port.trim().split(/[/ ]/));
  const onHost = listed('Host Port', 'Host Ports');
  return listed('Port', 'Ports')?.map(([port, protocol], at) => ({
    containerPort: Number(port),
    hostPort: Number(onHost?.[at]?.[0]) || undefined,
    protocol,
  }));
}

const KEY_REFERENCE =
  /^(\S+): +<set to the key '([^']*)' (in secret|of config map) '([^']*)'>(?: +Optional: (true|false))?/;
const WHOLE_REFERENCE = /^(\S+) +(ConfigMap|Secret)(?: with prefix '[^']*')? +Optional: (true|false)/;
const MOUNT = /^(\S+) from (\S+) \(r[ow](?:,path="(.*)")?\)/;

export const resourcesOf = (field: Field): Raw => ({
  requests: field.child('Requests')?.toMap(),
  limits: field.child('Limits')?.toMap(),
});

export function describedContainer(container: Field): Raw {
  const variables = container.child('Environment', 'Environment Variables')?.matches(KEY_REFERENCE);
  return {
    name: container.key,
    image: container.get('Image'),
    resources: resourcesOf(container),
    ports: portsOf(container),
    env: variables?.map(([, variable, key, where, name, optional]) => ({
      name: variable,
      valueFrom: {
        [where === 'in secret' ? 'secretKeyRef' : 'configMapKeyRef']: { name, key, optional: optional === 'true' },
      },
    })),
    envFrom: container
      .child('Environment Variables from')
      ?.matches(WHOLE_REFERENCE)
      .map(([, name, kind, optional]) => ({
        [kind === 'Secret' ? 'secretRef' : 'configMapRef']: { name, optional: optional === 'true' },
      })),
    volumeMounts: container
      .child('Mounts', 'Volume Mounts')
      ?.matches(MOUNT)
      .map(([, mountPath, name, subPath]) => ({
        name,
        mountPath,
        subPath,
      })),
  };
}

function stateOf(state: Field | undefined, now: number): Raw | undefined {
  if (!state || !/^(Waiting|Running|Terminated)$/.test(state.value)) return undefined;
  return {
    [state.value.toLowerCase()]: {
      reason: state.get('Reason'),
      message: state.get('Message'),
      exitCode: state.number('Exit Code'),
      startedAt: timestampOf(state.get('Started'), now),
      finishedAt: timestampOf(state.get('Finished'), now),
    },
  };
}

/** Empty where the kubelet has not reported on the container. */
export function statusOf(container: Field, now: number): Raw[] {
  const state = stateOf(container.child('State'), now);
  if (!state) return [];
  return [
    {
      name: container.key,
      image: container.get('Image'),
      state,
      lastState: stateOf(container.child('Last State', 'Last Termination State'), now),
      ready: container.flag('Ready'),
      restartCount: container.number('Restart Count'),
    },
  ];
}
