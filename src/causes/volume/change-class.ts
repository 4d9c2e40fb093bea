import type { Claim } from '../../kube/objects/storage';
import type { Fix } from '../../model/report';
import type { PodContext } from '../authoring';
import { legacyAdvise } from '../legacy/advice';
import { isPlanned, type Use } from './claims';

const OLD_CLASS = 'volume.beta.kubernetes.io/storage-class';

/** A claim's class cannot be changed. A claim that was never bound holds no data, so nothing is lost by replacing it. */
export function useClass({ cli }: PodContext, { generated }: Use, claim: Claim, name: string): Fix {
  const summary = `Use the class ${name}`;
  if (isPlanned(claim))
    return legacyAdvise('namespace', summary, {
      description: `Set storageClassName: ${name} in the claim or its template.`,
    });
  if (generated) {
    const description = `Set storageClassName: ${name} in the claim template, then delete this claim and its pod. To change a StatefulSet's, delete it with --cascade=orphan and create it again.`;
    return legacyAdvise('namespace', summary, { description });
  }
  const file = `${claim.metadata.name.replace(/[^\w.-]|^-/g, '_')}.claim.json`;
  const metadata =
    claim.metadata.annotations?.[OLD_CLASS] === undefined ? undefined : { annotations: { [OLD_CLASS]: null } };
  const patch = JSON.stringify({ metadata, spec: { storageClassName: name } });
  const edit = cli.command('patch', '--local', '-f', '-', '-o', 'json', '-p', patch);
  return legacyAdvise(
    'namespace',
    `${summary}, in a new claim of the same name`,
    {
      description: 'Save a changed copy of the claim',
      command: `${cli.on('get', claim, '-o', 'json')} | ${edit} > ${file}`,
    },
    {
      description: 'Replace the claim, which holds no data yet',
      command: cli.command('replace', '--force', '-f', file),
    },
  );
}
