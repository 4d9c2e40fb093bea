import type { Raw } from '../../objects';
import type { Field } from '../fields';
import { deletionOf } from './metadata';
import type { DescribeOutput } from './output';
import { volumeSourceOf } from './volumes';

const ACCESS_MODES: Raw = { RWO: 'ReadWriteOnce', ROX: 'ReadOnlyMany', RWX: 'ReadWriteMany', RWOP: 'ReadWriteOncePod' };
const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'];

/** What claims and volumes print alike. */
function storageOf(fields: Field) {
  const [modes, storage] = [fields.get('Access Modes')?.split(','), fields.get('Capacity')];
  const accessModes = modes?.map((mode) => ACCESS_MODES[mode.trim()]);
  return {
    spec: { storageClassName: fields.get('StorageClass'), volumeMode: fields.get('VolumeMode'), accessModes },
    capacity: storage && { storage },
    phase: /^(Pending|Bound|Lost|Available|Released|Failed)$/.exec(fields.get('Status') ?? '')?.[0],
  };
}

/** `Term 0:  zone in [a, b]`, with a line for each requirement. */
function termsOf(field: Field | undefined, key: string): Raw[] | undefined {
  const requirementOf = (line: string): Raw => {
    const [label, printed, ...values] = line.match(/[^\s[\],]+/g) ?? [];
    const operator = OPERATORS.find((name) => name.toLowerCase() === printed);
    return { key: label, operator, values: values.length > 0 ? values : undefined };
  };
  const terms = field?.children.filter((term) => term.key.startsWith('Term '));
  return terms?.length ? terms.map((term) => ({ [key]: term.lines().map(requirementOf) })) : undefined;
}

/** The size and the access modes are those of the bound volume. What the claim asks for is not printed. */
export function claimOf({ fields }: DescribeOutput, now: number): Raw {
  const { spec, capacity, phase } = storageOf(fields);
  return {
    metadata: deletionOf(fields, now),
    spec: { ...spec, volumeName: fields.get('Volume') },
    status: { phase, capacity, accessModes: spec.accessModes },
  };
}

export function persistentVolumeOf({ fields }: DescribeOutput): Raw {
  const { spec, capacity, phase } = storageOf(fields);
  const [namespace, name] = fields.get('Claim')?.split('/') ?? [];
  const nodeSelectorTerms = termsOf(fields.child('Node Affinity')?.child('Required Terms'), 'matchExpressions');
  const nodeAffinity = nodeSelectorTerms && { required: { nodeSelectorTerms } };
  const source = volumeSourceOf(fields.child('Source'));
  return {
    spec: { ...spec, ...source, capacity, claimRef: name && { namespace, name }, nodeAffinity },
    status: { phase },
  };
}

export const storageClassOf = ({ fields }: DescribeOutput): Raw => ({
  metadata: { annotations: { 'storageclass.kubernetes.io/is-default-class': fields.flag('IsDefaultClass') } },
  provisioner: fields.get('Provisioner'),
  volumeBindingMode: fields.get('VolumeBindingMode'),
  allowedTopologies: termsOf(fields.child('AllowedTopologies'), 'matchLabelExpressions'),
});
