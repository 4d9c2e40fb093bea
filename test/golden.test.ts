// Every answer to a recording is pinned in golden/. After a change that is meant: npm test -- golden --update
import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { command } from './in-process';

const named = (ending: string) =>
  readdirSync('test/recordings').flatMap((file) => (file.endsWith(ending) ? file.slice(0, -ending.length) : []));
const askedIn = (name: string) => JSON.parse(readFileSync(`test/recordings/${name}.json`, 'utf8')).asked;

/** Only which findings share a `fault` is promised, not its text. */
function withNumberedFaults(json: string) {
  const faults = [];
  return json.replace(/"fault": (".*")/g, (_, fault) => {
    if (!faults.includes(fault)) faults.push(fault);
    return `"fault": "${faults.indexOf(fault) + 1}"`;
  });
}

async function transcript(id, args: string[], formats: string[]) {
  const parts = [];
  for (const format of formats) {
    const { stdout, stderr, status } = await command(id, [...args, '-o', format]);
    parts.push(`--- ${format}, exit ${status}\n${stdout}${stderr}`);
  }
  return parts.join('\n');
}

test.for(named('.json'))('the recording %s', async (name) => {
  const [id, args] = [askedIn(name).command, ['--from', `test/recordings/${name}.json`]];
  const { stdout } = await command(id, [...args, '-o', 'json']);
  await expect(withNumberedFaults(stdout)).toMatchFileSnapshot(`golden/${name}.json`);
  await expect(await transcript(id, args, ['text', 'wide', 'markdown'])).toMatchFileSnapshot(`golden/${name}.txt`);
});

test.for(named('.describe.txt'))('the paste of %s', async (name) => {
  const args = ['--from', `test/recordings/${name}.describe.txt`, '--stuck-after', askedIn(name).stuckAfter ?? '2m'];
  await expect(await transcript('why-pending', args, ['wide'])).toMatchFileSnapshot(`golden/${name}.describe.txt`);
});
