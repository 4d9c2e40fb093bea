import { describe, expect, test } from 'vitest';
import { expectAnswer, scenarioFiles } from './cluster/scenario';
import { command } from './in-process';
import { inProject, plugin } from './plugin';

for (const { family, scenarios } of scenarioFiles()) {
  describe(family, () => {
    const recorded = scenarios.filter(({ before }) => !before);
    test.for(recorded)('$name', async (scenario) => {
      const id = scenario.command ?? 'why-pending';
      const args = ['--from', inProject(`test/recordings/${scenario.name}.json`)];
      const text = await command(id, args);
      expectAnswer(scenario, text, await command(id, [...args, '-o', 'json']));
      // Starting the built plugin is slow, so it answers only the first of each family.
      if (scenario === recorded[0]) expect(plugin(id, args)).toMatchObject(text);
    });
  });
}
