import { fromFiles, type Scope } from '../../../src';

/** What `why-pending --from` answers, without the cost of a process. */
export async function diagnose(path: string, scope: Scope = {}) {
  const client = fromFiles([path], { tool: 'oc' });
  try {
    return await client.whyPending(scope);
  } finally {
    client.close();
  }
}
