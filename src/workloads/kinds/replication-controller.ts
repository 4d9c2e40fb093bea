import { defineWorkload } from '../adapter';

export default defineWorkload({
  kind: 'ReplicationController',
  apiVersion: 'v1',
  resource: 'replicationcontrollers',
  shortNames: ['rc'],
});
