import type { Filter } from '../obstacle';

export const nodeName: Filter = ({ spec }) =>
  spec.nodeName ? ({ name }) => (name === spec.nodeName ? [] : [{ kind: 'node-name' }]) : [];
