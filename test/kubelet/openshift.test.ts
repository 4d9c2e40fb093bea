import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { fix } from '../../src/fixes/actions';
import { toFixes } from '../../src/fixes/to-fixes';
import { prune } from '../../src/kube/kinds';
import { kubeletOf } from '../../src/kubelet/effective';
import { View } from '../../src/snapshot/view';
import { object } from '../builders';
import { analyse, context } from '../world';
import { askAbout, config, kubelet, offline } from './ask';

const GROUP = 'machineconfiguration.openshift.io';
const own = (kind, name, rest, metadata = {}) => object(`${GROUP}/v1`, kind, name, rest, metadata);
const labelOf = (name) => ({ [`pools.operator.${GROUP}/${name}`]: '' });

const worker = (reported = undefined, role = 'worker') =>
  kubelet('w', reported, {
    labels: { [`node-role.kubernetes.io/${role}`]: '' },
    annotations: { [`${GROUP}/currentConfig`]: `rendered-${role}-a1` },
  });

function pool(name, spec = {}, labels = labelOf(name)) {
  const configuration = { name: `rendered-${name}-a1`, source: [{ name: '01-kubelet' }, { name: '99-kubelet' }] };
  const nodeSelector = { matchLabels: { [`node-role.kubernetes.io/${name}`]: '' } };
  return own(
    'MachineConfigPool',
    name,
    { spec: { nodeSelector, configuration, ...spec }, status: { configuration } },
    { labels },
  );
}

const kubeletConfig = (name, settings, { matchLabels = labelOf('worker'), conditions = [], metadata = {} } = {}) =>
  own(
    'KubeletConfig',
    name,
    { spec: { kubeletConfig: settings, machineConfigPoolSelector: { matchLabels } }, status: { conditions } },
    metadata,
  );

const file = (path, text) => ({ path, contents: { source: `data:,${encodeURIComponent(text)}` } });
const machineConfig = (name, files, units = []) =>
  own('MachineConfig', name, { spec: { config: { storage: { files }, systemd: { units } } } });

const UNIT = `[Service]
Environment=HTTPS_PROXY=http://me:hunter2@proxy
ExecStart=/usr/local/bin/kubenswrapper \\
  /usr/bin/kubelet --config=/etc/kubernetes/kubelet.conf --system-reserved=cpu=\${SYSTEM_RESERVED_CPU} \\
  --node-labels=node-role.kubernetes.io/worker,node.openshift.io/os_id=rhcos`;
const stock = machineConfig(
  '01-kubelet',
  [file('/etc/kubernetes/kubelet.conf', config({ maxPods: 250 })), file('/var/lib/kubelet/config.json', 'hunter2')],
  [
    { name: 'kubelet.service', contents: UNIT },
    { name: 'other.service', contents: 'hunter2' },
  ],
);
const generated = (fields) =>
  machineConfig('99-kubelet', [
    { path: '/etc/kubernetes/kubelet.conf', contents: { source: `data:text/plain;base64,${btoa(config(fields))}` } },
  ]);

describe('MachineConfigs', () => {
  const objects = [...worker(), pool('worker'), stock, generated({ maxPods: 500, cpuManagerPolicy: 'static' })];

  test('give the settings of a node in a must-gather, the last by name winning', () => {
    const { setting, codes, item } = askAbout({ files: {}, objects, names: ['w'] });
    expect(setting('maxPods')).toMatchObject({ value: 500, source: expect.stringContaining('99-kubelet') });
    expect([setting('systemReserved'), codes]).toEqual([undefined, []]);
    expect(item.gaps.map(({ message }) => message)).toEqual([expect.stringContaining('systemReserved')]);
  });

  test('serve the causes of pods too', () => {
    const { value } = offline(objects, (snapshot) => kubeletOf(new View(snapshot), 'w'));
    expect(value).toMatchObject({
      maxPods: 500,
      serializeImagePulls: true,
      evictionHard: { 'nodefs.available': '10%' },
    });
  });

  test('are checked with no node at hand', () => {
    const broken = generated({ evictionHard: { 'memory.available': '-1Mi' } });
    expect(askAbout({ files: {}, objects: [broken] }).codes).toContain('eviction-invalid');
  });

  test("keep nothing but the kubelet's files, and are read back as they were saved", () => {
    const kept = prune('MachineConfig', stock);
    expect(JSON.stringify(kept)).not.toContain('hunter2');
    expect(prune('MachineConfig', JSON.parse(JSON.stringify(kept)))).toEqual(kept);
  });

  test('that are compressed are a gap, not the defaults', () => {
    const packed = machineConfig('99-kubelet', [
      { path: '/etc/kubernetes/kubelet.conf', contents: { source: 'data:;base64,H4sI', compression: 'gzip' } },
    ]);
    const { setting, text } = askAbout({ files: {}, objects: [...worker(), pool('worker'), stock, packed] });
    expect(setting('maxPods')).toBeUndefined();
    expect(text).toContain('cannot be read');
  });
});

describe('a KubeletConfig', () => {
  const live = (reported, ...more) => askAbout({ objects: [...worker(reported), ...more], names: ['w'] });
  const pods = kubeletConfig('pods', { maxPods: 500 });

  test('that is in effect raises nothing', () => {
    expect(live({ maxPods: 500 }, pool('worker'), pods).codes).toEqual([]);
  });

  test("for another pool is not this node's concern", () => {
    const theirs = kubeletConfig('pods', { maxPods: 500 }, { matchLabels: labelOf('master') });
    expect(live({}, pool('worker'), pool('master'), theirs).codes).toEqual([]);
  });

  test('that selects no pool', () => {
    const { item, text } = live(
      {},
      pool('worker'),
      kubeletConfig('pods', { maxPods: 500 }, { matchLabels: { custom: 'x' } }),
    );
    expect(item.findings[0]).toMatchObject({ code: 'kubelet/not-in-effect', culprits: [{ name: 'pods' }] });
    expect(text).toMatch(/selects no pool.*custom=x[^]*oc patch kubeletconfig pods/);
  });

  test('that the operator refused', () => {
    const conditions = [
      {
        type: 'Failure',
        status: 'False',
        message: 'Error: could not find any MachineConfigPool set for KubeletConfig',
      },
    ];
    expect(askAbout({ files: {}, objects: [kubeletConfig('pods', {}, { conditions })] }).text).toContain(
      'selects no pool',
    );
  });

  test('behind a paused pool', () => {
    const { text } = live({}, pool('worker', { paused: true, configuration: { name: 'rendered-worker-b2' } }), pods);
    expect(text).toMatch(/the pool worker is paused[^]*maxPods is 110[^]*"paused":false/);
  });

  test('that a later one replaces', () => {
    const later = kubeletConfig(
      'pids',
      { podPidsLimit: 9 },
      { metadata: { annotations: { [`${GROUP}/mc-name-suffix`]: '1' } } },
    );
    expect(live({ podPidsLimit: 9 }, pool('worker'), pods, later).text).toContain('pids replaces pods');
  });

  test('tells why a kubelet that does not answer is dead', () => {
    const { item, blocked } = live(
      undefined,
      pool('worker'),
      kubeletConfig('evict', { evictionHard: { 'memory.available': '-1Mi' } }),
    );
    expect([item.findings[0].code, blocked, item.gaps[0].reason]).toEqual([
      'kubelet/eviction-invalid',
      true,
      'unreachable',
    ]);
    expect(item.findings[0].fixes[0].steps[0].command).toBe('oc edit kubeletconfig/evict');
  });
});

describe('changeKubelet', () => {
  const settings = { allowedUnsafeSysctls: ['kernel.msg*', "x'\nEOF"], evictionHard: { 'memory.available': '1Gi' } };
  function steps(objects, forbids = undefined) {
    const { result, gaps } = analyse(
      objects,
      (snapshot) => {
        const view = new View(snapshot);
        const [{ steps }] = toFixes(
          [fix('node', 'Set', { do: 'setKubelet', node: 'w', settings })],
          { view },
          context.cli,
        );
        return { result: steps, gaps: view.gaps };
      },
      forbids,
    );
    expect(gaps).toEqual([]);
    return result;
  }

  test("writes a KubeletConfig for the node's pool on OpenShift 4", () => {
    const [label, { command }] = steps([...worker({}, 'infra'), pool('infra', {}, {})]);
    const [first, ...body] = command.split('\n');
    expect([first, body.indexOf('EOF')]).toEqual(["oc create -f - <<'EOF'", body.length - 1]);
    expect(load(body.slice(0, -1).join('\n')).spec).toEqual({
      machineConfigPoolSelector: { matchLabels: labelOf('infra') },
      kubeletConfig: settings,
    });
    expect(label.command).toContain('oc label machineconfigpool infra');
  });

  test('patches the one that the pool has', () => {
    expect(steps([...worker({}), pool('worker'), kubeletConfig('pods', {})])[0].command).toMatch(
      /^oc patch kubeletconfig pods/,
    );
  });

  test('writes kubeletArguments on OpenShift 3', () => {
    const [edit, restart] = steps(kubelet('w', {}, { version: 'v1.10.0+b81c8f8' }));
    expect(edit.description).toMatch(
      /experimental-allowed-unsafe-sysctls: .*eviction-hard: \["memory.available<1Gi"\]/,
    );
    expect(restart).toMatchObject({ node: 'w', command: 'systemctl restart atomic-openshift-node' });
  });

  test('edits the config file elsewhere', () => {
    expect(steps(kubelet('w', {}))).toMatchObject([
      { description: expect.stringContaining('--config file') },
      { node: 'w' },
    ]);
  });

  test('tells both ways where the Node cannot be read', () => {
    expect(steps([], () => true)).toEqual([{ description: expect.stringMatching(/KubeletConfig.*config file/) }]);
  });
});
