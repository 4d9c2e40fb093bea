// Asks `node-flags` about texts and objects, as `--from` and a cluster would serve them.
import { dump } from 'js-yaml';
import { nodeFlags } from '../../src/diagnose/node-flags';
import { render } from '../../src/render';
import { readKubeletInputs } from '../../src/sources/files/kubelet';
import { node } from '../builders';
import { analyse, context } from '../world';

const HEADER = { apiVersion: 'kubelet.config.k8s.io/v1beta1', kind: 'KubeletConfiguration' };
export const config = (fields = {}) => dump({ ...HEADER, ...fields });
export const ps = (flags: string) => `root 812 2.1 1.3 2006200 104116 ? Ssl 09:12 0:41 /usr/bin/kubelet ${flags}\n`;
export const logged = (...lines: string[]) =>
  lines.map((line) => `Jan 05 09:12:01 node-a kubelet[812]: ${line}\n`).join('');
export const flagLines = (flags) =>
  Object.entries(flags).map(([name, value]) => `I0105 09:12:01.000000 812 flags.go:64] FLAG: --${name}="${value}"`);

export const HARD = {
  'imagefs.available': '15%',
  'imagefs.inodesFree': '5%',
  'memory.available': '100Mi',
  'nodefs.available': '10%',
  'nodefs.inodesFree': '5%',
};

/** A Node and its kubelet's /configz reply. With no `reported`, the kubelet does not answer. */
export function kubelet(name: string, reported = undefined, { version = 'v1.34.3', annotations = {}, ...more } = {}) {
  const own = node(name, more);
  own.metadata.annotations = annotations;
  own.status.nodeInfo = { kubeletVersion: version };
  const defaults = {
    evictionHard: HARD,
    enforceNodeAllocatable: ['pods'],
    maxPods: 110,
    serializeImagePulls: false,
    imageGCHighThresholdPercent: 85,
    imageGCLowThresholdPercent: 80,
  };
  const configz = { kind: 'NodeConfigz', metadata: { name }, kubeletconfig: { ...defaults, ...reported } };
  return reported ? [own, configz] : [own];
}

export function inputsOf(files, more = {}) {
  return Object.entries(files).flatMap(([path, text]) => {
    const inputs = readKubeletInputs(text, path);
    if (!inputs) throw new Error(`${path} was not recognised`);
    return inputs.map((input) => ({ ...input, ...more }));
  });
}

/** Runs an analysis on these objects alone: whatever else it asks for was not collected. */
export function offline(objects, analysis) {
  return analyse(objects, (snapshot) => {
    for (const { query, failure } of snapshot.coverage()) {
      if (!failure && query.kind === 'KubeletInput') continue;
      snapshot.add(query, { objects: [], failure: { reason: 'not-collected', message: `No ${query.kind}.` } });
    }
    return analysis(snapshot);
  });
}

/** @param objects a live cluster; with `files`, objects that are in the files too */
export function askAbout({ files, objects = [], expected = {}, names = [], version, forbids, all = false, width }) {
  const question = { targets: names.map((name) => ({ name })) };
  const analysis = (snapshot) => nodeFlags(snapshot, context.cli, question, version);
  const known = [...objects, ...inputsOf(files ?? {}), ...inputsOf(expected, { expected: true })];
  const answer = files ? offline(known, analysis) : analyse(known, analysis, forbids);
  const [item] = answer.report.items;
  return {
    ...answer,
    item,
    codes: item?.findings.filter(({ severity }) => severity !== 'note').map(({ code }) => code.replace('kubelet/', '')),
    setting: (key) => item.settings.find(({ field, flag }) => (field ?? flag) === key),
    text: render(answer.report, { cli: context.cli, width, all }),
  };
}
