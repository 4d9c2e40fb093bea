import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Agent, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { timeOnce, type Command, type Cost } from './processes';

const DELAY = 100;

export interface Traffic extends Cost {
  /** The longest chain of requests in which each began after the one before had ended. */
  roundTrips: number;
  urls: string[];
}

/** Runs a command through a proxy that holds each request to the lab's API server for 100 ms. */
export async function throughSlowProxy({ argv, says }: Command): Promise<Traffic> {
  const agent = new Agent({ keepAlive: true, ca: readFileSync(`${process.env.LAB_DIR ?? ''}/pki/tls.crt`) });
  const urls: string[] = [];
  let roundTrips = 0;
  const server = createServer(({ url = '', headers }, response) => {
    const depth = roundTrips + 1;
    const options = { agent, headers: { ...headers, authorization: 'Bearer admin-token' } };
    urls.push(url);
    response.on('finish', () => (roundTrips = Math.max(roundTrips, depth)));
    setTimeout(() => {
      request(`https://127.0.0.1:6443${url}`, options, (reply) => {
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
      })
        .on('error', () => response.destroy())
        .end();
    }, DELAY);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    const { port } = server.address() as AddressInfo;
    const cost = await timeOnce({ argv: [...argv, '--server', `http://127.0.0.1:${port}`], says });
    return { ...cost, roundTrips, urls };
  } finally {
    server.close();
    agent.destroy();
  }
}
