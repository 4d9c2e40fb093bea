import { defineWorkload } from '../adapter';

export default defineWorkload({
  kind: 'ReplicaSet',
  apiVersion: 'apps/v1',
  resource: 'replicasets',
  shortNames: ['rs'],
});
