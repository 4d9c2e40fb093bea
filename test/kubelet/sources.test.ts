import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UsageError } from '../../src/errors';
import { prune } from '../../src/kube/kinds';
import { readKubeletInputs } from '../../src/sources/files/kubelet';
import { askAbout, config, flagLines, logged, ps } from './ask';

const KUBEADM_UNIT = `# /usr/lib/systemd/system/kubelet.service
[Service]
ExecStart=/usr/bin/kubelet
Restart=always

# /usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf
[Service]
Environment="KUBELET_KUBECONFIG_ARGS=--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf"
Environment="KUBELET_CONFIG_ARGS=--config=/var/lib/kubelet/config.yaml"
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/default/kubelet
ExecStart=
ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
`;

/** Each of these sets maxPods to 50. */
const SAMPLES = {
  'a config file': config({ maxPods: 50 }),
  'one in JSON': JSON.stringify({
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    maxPods: 50,
  }),
  "one among kubeadm's documents": `apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n---\n${config({ maxPods: 50 })}`,
  'one between prompts': `[root@node-a ~]# cat config.yaml\n${config({ maxPods: 50 })}[root@node-a ~]# `,
  'an excerpt': 'maxPods: 50\n',
  'a /configz reply': '{"kubeletconfig":{"maxPods":50}}',
  'a /configz reply of 1.7': '{"componentconfig":{"maxPods":50,"evictionHard":"memory.available<100Mi"}}',
  'a ps line among others': `USER PID %CPU COMMAND\n${ps('--max-pods=50')}root 9 0.0 0:00 grep kubelet --color=auto\n`,
  'one that grep has coloured': ps('--max-pods=50').replace('kubelet', '\x1b[01;31m\x1b[Kkubelet\x1b[m\x1b[K'),
  'one pasted with the config file': `$ ps ax | grep kubelet\n${ps('--config=c')}$ cat c\n${config({ maxPods: 50 })}`,
  'a ps -ef line': 'root 812 1 2 09:12 ? 00:00:41 /usr/bin/hyperkube kubelet --max-pods 50\n',
  'a wrapped ps line': ps('--v=2\n  --max-pods=50'),
  'systemctl status': '   CGroup: /system.slice/kubelet.service\n           └─812 /usr/bin/kubelet --max-pods=50\n',
  cmdline: '/usr/bin/kubelet\0--max-pods\x0050\0',
  'cmdline, one word a line': '/usr/bin/kubelet\n--max-pods\n50\n--v=2\n',
  'cmdline, with its NULs lost': '/usr/bin/kubelet--v=2--max-pods=50',
  'a script': '#!/bin/sh\nexec /usr/bin/kubelet \\\n  --max-pods="50" \\\n  "$@" 2>&1\n',
  'bare flags': '--max-pods=50 --v=2\n',
  'an environment file': '# comment\nKUBELET_EXTRA_ARGS="--v=2 \\\n  --max-pods=50"\n',
  'one with no quotes': 'KUBELET_EXTRA_ARGS=--v=2 --max-pods=50\n',
  'a unit': `${KUBEADM_UNIT}Environment='KUBELET_EXTRA_ARGS=--max-pods=50'\n`,
  'a unit that runs a shell': "[Service]\nExecStart=/bin/sh -c 'exec /usr/bin/kubelet --max-pods=50'\n",
  'a journal of two starts': logged(...flagLines({ 'max-pods': 40 }), ...flagLines({ 'max-pods': 50 })),
  'a journal in JSON': JSON.stringify({ MESSAGE: flagLines({ 'max-pods': 50 })[0], _PID: '812' }),
  'a /flagz page':
    '\nkubelet flags\nWarning: This endpoint is not meant to be machine parseable.\n\nmax-pods 50\nv 2\n',
  'node-config.yaml': 'apiVersion: v1\nkind: NodeConfig\nkubeletArguments:\n  max-pods:\n  - "50"\n',
};

describe('formats', () => {
  test.for(Object.entries(SAMPLES))('%s', ([, text]) => {
    for (const variant of [text, text.replaceAll('\n', '\r\n')]) {
      const { setting, blocked, report } = askAbout({ files: { input: variant }, version: '1.25' });
      expect([setting('maxPods').value, blocked, report.items.length]).toEqual([50, false, 1]);
    }
  });

  test.for([
    'Run journalctl -u kubelet -f, or kubelet --help.\n',
    'kubelet --version\n',
    'apiVersion: v1\nkind: Config\nclusters: []\n',
    'port: 80\naddress: here\n',
    'HOME=/root\nJAVA_OPTS=-Xmx1g\n',
    '[Service]\nExecStart=/usr/bin/containerd\nExecStartPre=/bin/mkdir -p /var/lib/kubelet\n',
    'I0105 09:12:01.000000 1 flags.go:64] FLAG: --kubelet-client-key="/key"\n',
    '\0\x01\x02',
  ])('%j is none of them', (text) => expect(readKubeletInputs(text, 'input')).toBeUndefined());

  test.for([
    [`${config()}evictionHard:\n  a: b\n c: d\n`, /input .* line 5, column 2/],
    ['{"kubeletconfig":{"maxPods":5', /input .* line/],
    ['KUBELET_EXTRA_ARGS="--v=2\n', /quote that opens KUBELET_EXTRA_ARGS/],
    ['kubeletArguments:\n  max-pods: [{a: b}]\n', /kubeletArguments.max-pods/],
  ])('%j is broken', ([text, message]) => expect(() => readKubeletInputs(text, 'input')).toThrow(message));
});

describe('precedence', () => {
  test('flags beat drop-ins, which beat the file in the order of their names', () => {
    const { setting } = askAbout({
      files: {
        'k/conf.d/20-b.conf': config({ maxPods: 3, registryBurst: 3, clusterDNS: ['b'], kubeReserved: { cpu: null } }),
        'k/conf.d/10-a.conf': config({ maxPods: 2, registryBurst: 2, kubeReserved: { pid: '5' } }),
        'k/config.yaml': config({
          maxPods: 1,
          eventBurst: 1,
          clusterDNS: ['a'],
          kubeReserved: { cpu: '1', memory: '1Gi' },
        }),
        'k/kubelet.service': KUBEADM_UNIT,
        'k/default': 'KUBELET_EXTRA_ARGS=--max-pods=5',
        'k/kubeadm-flags.env': 'KUBELET_KUBEADM_ARGS="--max-pods=4"',
      },
    });
    expect(setting('maxPods')).toMatchObject({ value: 5, origin: 'flag', source: 'k/default', default: 110 });
    expect(setting('registryBurst')).toMatchObject({ value: 3, origin: 'drop-in', source: 'k/conf.d/20-b.conf' });
    expect(setting('eventBurst')).toMatchObject({ value: 1, origin: 'file' });
    expect(setting('clusterDNS').value).toEqual(['b']);
    expect(setting('kubeReserved').value).toEqual({ memory: '1Gi', pid: '5' });
  });

  test('the defaults are not shown where an unread file may change them', () => {
    const { setting, item } = askAbout({ files: { ps: ps('--config=/var/lib/kubelet/config.yaml --v=2') } });
    expect(setting('maxPods')).toBeUndefined();
    expect(item.gaps[0].message).toContain('/var/lib/kubelet/config.yaml');
  });

  test('the files of two nodes are two kubelets', () => {
    const files = {
      'a/config.yaml': config(),
      'a/ps': ps('--config=x --max-pods=7'),
      'b/config.yaml': config(),
      'b/ps': ps('--config=x'),
    };
    const { report, text } = askAbout({ files });
    expect(report.items.map(({ differs }) => differs)).toEqual([['maxPods'], ['maxPods']]);
    expect(text).toMatch(/maxPods +a\/config.yaml +7/);
  });

  test("kubeadm's own files raise nothing", () => {
    const zeros = [
      'cpuManagerReconcilePeriod',
      'evictionPressureTransitionPeriod',
      'imageMaximumGCAge',
      'imageMinimumGCAge',
      'syncFrequency',
    ];
    const stock = config({
      ...Object.fromEntries(zeros.map((field) => [field, '0s'])),
      authentication: { anonymous: { enabled: false }, webhook: { cacheTTL: '0s', enabled: true } },
      cgroupDriver: 'systemd',
      containerRuntimeEndpoint: '',
      crashLoopBackOff: {},
      logging: {
        flushFrequency: 0,
        options: { json: { infoBufferSize: '0' }, text: { infoBufferSize: '0' } },
        verbosity: 0,
      },
      memorySwap: {},
    });
    const env =
      'KUBELET_KUBEADM_ARGS="--container-runtime-endpoint=unix:///run/crio.sock --pod-infra-container-image=pause:3.10"';
    for (const version of [undefined, '1.30', '1.34']) {
      expect(askAbout({ files: { 'config.yaml': stock, unit: KUBEADM_UNIT, env }, version }).codes).toEqual([]);
    }
  });
});

describe('what is kept', () => {
  const SECRETS = [
    config({ staticPodURL: 'https://h/hunter2', staticPodURLHeader: { Authorization: ['hunter2'] }, maxPods: 1 }),
    `${config()}staticPodURLHeader:\nAuthorization: [hunter2]\n`,
    ps(
      '--manifest-url-header Authorization:Bearer hunter2 --storage-driver-password=hunter2 --api-servers=https://me:hunter2@h',
    ),
    '[Service]\nEnvironment=HTTPS_PROXY=hunter2 KUBELET_TOKEN=hunter2 AWS_SECRET_ACCESS_KEY=hunter2\nExecStart=/bin/kubelet --manifest-url=hunter2',
    'PASSWORD=hunter2\nKUBELET_ARGS="--manifest-url-header=Authorization:hunter2"',
    logged(...flagLines({ 'max-pods': 1, 'manifest-url-header': 'Authorization:hunter2' }), 'pulling with hunter2'),
    'kubeletArguments:\n  manifest-url-header: ["Authorization:hunter2"]\n',
  ];

  test.for(SECRETS)('no credential of %j', (text) => {
    const inputs = readKubeletInputs(text, 'input');
    expect(inputs).toHaveLength(1);
    expect(JSON.stringify(inputs)).not.toContain('hunter2');
  });

  test('a saved input is read back as it was', () => {
    for (const input of [...SECRETS, ...Object.values(SAMPLES)].flatMap((text) => readKubeletInputs(text, 'input'))) {
      expect(prune('KubeletInput', JSON.parse(JSON.stringify(input)))).toEqual(input);
    }
  });
});

describe('damaged input', () => {
  function expectAnswerOrRefusal(text) {
    try {
      if (!readKubeletInputs(text, 'input')) return;
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
      return;
    }
    const { report, unanswered, text: output } = askAbout({ files: { input: text } });
    expect(report.items.length + unanswered.length).toBeGreaterThan(0);
    expect(output).not.toMatch(/NaN|\[object |undefined|(?!\n)\p{Cc}/u);
  }
  const sample = fc.constantFrom(
    ...Object.values(SAMPLES),
    config({ evictionHard: { 'memory.available': '1Gi' }, clusterDNS: ['a'] }),
  );
  const junk = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom(...'"\'\\\n\0$=<,:-[{*&\x1b', '${', '--', ' __proto__'),
  );

  test('that is cut short gets an answer or a refusal', () => {
    const cut = (text, at) => expectAnswerOrRefusal(text.slice(0, at % text.length));
    fc.assert(fc.property(sample, fc.nat(), cut), { seed: 1, numRuns: 400 });
  });

  test('that is mangled does too', () => {
    const splice = (text, [at, length, word]) =>
      text.slice(0, at % text.length) + word + text.slice((at % text.length) + length);
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), junk), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(sample, edits, (text, all) => expectAnswerOrRefusal(all.reduce(splice, text))),
      { seed: 2, numRuns: 800 },
    );
  });

  test('aliases that unfold without end are cut off', () => {
    const levels = Array.from({ length: 9 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(30).fill(`*l${n}`).join()}]`);
    const [input] = readKubeletInputs(`${config()}l0: &l0 x\n${levels.join('\n')}\n`, 'input');
    expect(JSON.stringify(input).length).toBeLessThan(1e6);
  });
});
