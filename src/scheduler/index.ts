// What the other folders use of the scheduler's replay.
export * from './claims';
export * from './cluster';
export * from './compare';
export * from './failures';
export * from './fit-error';
export * from './obstacle';
export * from './read-cluster';
export * from './replay';
