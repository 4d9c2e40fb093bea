import type { Raw } from '../../objects';
import type { Field } from '../fields';
import { deletionOf } from './metadata';
import type { DescribeOutput } from './output';
import { volumeSourceOf } from './volumes';

const ACCESS_MODES = new Map([
  ['RWO', 'ReadWriteOnce'],
  ['ROX', 'ReadOnlyMany'],
  ['RWX', 'ReadWriteMany'],
  ['RWOP', 'ReadWriteOncePod'],
]);
const OPERATORS = new Map([
  ['in', 'In'],
  ['notin', 'NotIn'],
  ['exists', 'Exists'],
  ['doesnotexist', 'DoesNotExist'],
  ['gt', 'Gt'],
  ['lt', 'Lt'],
]);

const accessModesOf = (fields: Field): unknown =>
  fields
    .get('Access Modes')
    ?.split(',')
    .map((mode) => ACCESS_MODES.get(mode.trim()));
const capacityOf = (fields: Field): Raw | undefined =>
  fields.get('Capacity') ? { storage: fields.get('Capacity') } : undefined;
const phaseOf = (fields: Field): string | undefined =>
  /^(Pending|Bound|Lost|Available|Released|Failed)$/.exec(fields.get('Status') ?? '')?.[0];

/** `Term 0:  zone in [a, b]`, with a line for each requirement. */
function termsOf(field: Field | undefined, key: string): Raw[] | undefined {
  const requirementOf = (line: string): Raw => {
    const [label, operator = '', ...values] = line.match(/[^\s[\],]+/g) ?? [];
    return { key: label, operator: OPERATORS.get(operator), values: values.length > 0 ? values : undefined };
  };
  const terms = field?.children.filter((term) => term.key.startsWith('Term '));
  return terms?.length ? terms.map((term) => ({ [key]: term.lines().map(requirementOf) })) : undefined;
}

/** The size and the access modes are those of the bound volume. What the claim asks for is not printed. */
export function claimOf({ fields }: DescribeOutput, now: number): Raw {
  const accessModes = accessModesOf(fields);
  return {
    metadata: deletionOf(fields, now),
    spec: {
      storageClassName: fields.get('StorageClass'),
      volumeName: fields.get('Volume'),
      volumeMode: fields.get('VolumeMode'),
      accessModes,
    },
    status: { phase: phaseOf(fields), capacity: capacityOf(fields), accessModes },
  };
}

export function persistentVolumeOf({ fields }: DescribeOutput): Raw {
  const [namespace, name] = fields.get('Claim')?.split('/') ?? [];
  const nodeSelectorTerms = termsOf(fields.child('Node Affinity')?.child('Required Terms'), 'matchExpressions');
  const source = fields.child('Source');
  return {
    spec: {
      ...(source && volumeSourceOf(source)),
      storageClassName: fields.get('StorageClass'),
      volumeMode: fields.get('VolumeMode'),
      accessModes: accessModesOf(fields),
      capacity: capacityOf(fields),
      claimRef: name && { namespace, name },
      nodeAffinity: nodeSelectorTerms && { required: { nodeSelectorTerms } },
    },
    status: { phase: phaseOf(fields) },
  };
}

export const storageClassOf = ({ fields }: DescribeOutput): Raw => ({
  metadata: { annotations: { 'storageclass.kubernetes.io/is-default-class': fields.flag('IsDefaultClass') } },
  provisioner: fields.get('Provisioner'),
  volumeBindingMode: fields.get('VolumeBindingMode'),
  allowedTopologies: termsOf(fields.child('AllowedTopologies'), 'matchLabelExpressions'),
});
