// Each of the lab's scenarios recorded what the cluster held, and what `oc describe` printed for the subject.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openFiles } from '../../../src/sources/files';
import { inProject } from '../../plugin';
import { diagnose } from './diagnose';

const recording = (file: string) => inProject(`test/recordings/${file}`);
const names = readdirSync(recording('')).flatMap((file) => /^(.*)\.describe\.txt$/.exec(file)?.[1] ?? []);

test.for(names)('%s: the paste gives the same cause, or says what else to paste', async (name) => {
  const saved = await openFiles([recording(`${name}.json`)]);
  const [live] = (await diagnose(recording(`${name}.json`))).report.items;
  const paste = recording(`${name}.describe.txt`);
  const { report, unanswered } = await diagnose(paste, { stuckAfter: saved.asked.stuckAfter });
  const [pasted] = report.items;
  const [first] = pasted?.findings ?? [];
  if (process.env.SHOW)
    console.log(name, live.verdict, live.findings[0]?.code, pasted?.verdict, first?.code, first?.confidence);
  if (pasted?.verdict === live.verdict && first?.code === live.findings[0]?.code) return;

  if (live.verdict === 'stuck') expect(['started', 'idle']).not.toContain(pasted?.verdict);
  const isSure = first?.confidence === 'confirmed' && first.severity === 'blocker' && first.code !== 'unexplained';
  if (isSure) expect(live.findings.map(({ code }) => code)).toContain(first.code);
  const gaps = [...(pasted?.gaps ?? []), ...report.gaps].map(({ message }) => message);
  expect([...gaps, ...unanswered].join('\n')).toMatch(/add the output of "oc /);
});
