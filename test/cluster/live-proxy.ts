// A proxy on this machine's loopback in front of the lab's API server, whose own network is sealed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { serve } from '../sources/cluster/mock-server';
import { LAB } from './lab';

/** Runs inside the lab's network, and joins a socket file, which both sides can reach, to the API server. */
const RELAY = `
  const { connect, createServer } = require('node:net');
  const join = (outer, inner) => require('node:stream').pipeline(outer, inner, outer, () => {});
  createServer((outer) => join(outer, connect(6443, '127.0.0.1'))).listen(process.argv[1], () => console.log());
  process.stdin.resume().on('end', process.exit);`;

/** For the length of a test. `forward` passes a request on to the lab as the given user, and gives the response. */
export async function bridgeTo(lab, user = 'admin') {
  const socketPath = join(lab.dir, 'api.sock');
  rmSync(socketPath, { force: true });
  const relay = spawn(LAB, ['run', process.execPath, '-e', RELAY, socketPath], { env: lab.env() });
  onTestFinished(() => void relay.stdin.end());
  await once(relay.stdout, 'data');
  const ca = readFileSync(join(lab.dir, 'pki/tls.crt'));
  const forward = ({ method, url: path, headers: { accept } }) =>
    new Promise((resolve, reject) => {
      const headers = { accept, authorization: `Bearer ${user}-token` };
      https.request({ socketPath, host: '127.0.0.1', ca, method, path, headers }, resolve).on('error', reject).end();
    });
  const whole = async (request) => {
    const response = await forward(request);
    const { date, 'content-type': type = 'text/plain' } = response.headers;
    return { code: response.statusCode, headers: { date, 'content-type': type }, body: await buffer(response) };
  };
  return { forward, whole };
}

/** Passes everything through as it comes. `replies` gathers every byte that the lab sent. */
export async function proxyTo(lab, user = undefined) {
  const { forward } = await bridgeTo(lab, user);
  const replies = [];
  const proxy = await serve(async (request, response) => {
    const reply = await forward(request).catch(() => undefined);
    if (!reply) return response.destroy();
    response.writeHead(reply.statusCode, reply.headers).flushHeaders();
    response.on('close', () => reply.destroy());
    reply
      .on('data', (chunk) => replies.push(chunk))
      .on('error', () => response.destroy())
      .pipe(response);
  });
  return { ...proxy, replies };
}
