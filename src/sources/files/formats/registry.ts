// Written by `npm run build`.
export { default as 'binary' } from './binary';
export { default as 'dump-stream' } from './dump-stream';
export { default as 'kubelet' } from './kubelet';
export { default as 'objects' } from './objects';
export { default as 'saved' } from './saved';
export { default as 'tar' } from './tar';
export { default as 'unsupported-archive' } from './unsupported-archive';
export { default as 'zip' } from './zip';
