import { isRecord, listOrEmpty, name, objectOrEmpty, text } from '../objects/shape';
import { describeYamlError, parseYaml } from '../yaml';
import { parseEnvironment, parseUnit } from './systemd';

const ignition = objectOrEmpty({
  storage: objectOrEmpty({
    files: listOrEmpty(objectOrEmpty({ path: name, contents: objectOrEmpty({ source: name, compression: text }) })),
  }),
  systemd: objectOrEmpty({
    units: listOrEmpty(
      objectOrEmpty({ name, contents: text, dropins: listOrEmpty(objectOrEmpty({ name, contents: name })) }),
    ),
  }),
});

const CONFIG = /^\/etc\/(kubernetes\/kubelet\.conf|openshift\/kubelet\.conf\.d\/.+)$/;
const UNIT = /^\/etc\/systemd\/system\/kubelet\.service(\.d\/.+\.conf)?$/;
const ENVIRONMENT = /^\/etc\/(kubernetes\/kubelet-(env|workaround)|node-sizing\.env)$/;

/** The text of a `data:` URL. */
function decoded(url: string): string | undefined {
  const comma = url.indexOf(',');
  if (!url.startsWith('data:') || comma < 0) return undefined;
  try {
    const body = decodeURIComponent(url.slice(comma + 1));
    return url.slice(0, comma).endsWith(';base64') ? Buffer.from(body, 'base64').toString() : body;
  } catch {
    return undefined;
  }
}

function read(file: string, content: string | undefined): object {
  if (content === undefined) return { file, format: 'unreadable', problem: 'it is compressed, remote or damaged' };
  if (UNIT.test(file)) return { file, format: 'unit', ...parseUnit(content) };
  if (ENVIRONMENT.test(file)) return { file, format: 'environment', ...parseEnvironment(content) };
  const { documents: [config] = [], repeated, error } = parseYaml(content);
  const problem = error ? describeYamlError(error) : 'it is not a map of fields';
  return isRecord(config) ? { file, format: 'config', config, repeated } : { file, format: 'unreadable', problem };
}

/** The kubelet's own files among those that an Ignition config writes. The rest, pull secrets too, is never decoded. */
export function kubeletFilesOf(config: unknown): object[] {
  const { storage, systemd } = ignition(config);
  const files = storage.files
    .filter(({ path }) => [CONFIG, UNIT, ENVIRONMENT].some((pattern) => pattern.test(path)))
    .map(({ path, contents }) => read(path, contents.compression ? undefined : decoded(contents.source)));
  const path = '/etc/systemd/system/kubelet.service';
  const units = systemd.units
    .filter((unit) => unit.name === 'kubelet.service')
    .flatMap(({ contents, dropins }) => [
      ...(contents ? [read(path, contents)] : []),
      ...dropins
        .filter((dropIn) => UNIT.test(`${path}.d/${dropIn.name}`))
        .map((dropIn) => read(`${path}.d/${dropIn.name}`, dropIn.contents)),
    ]);
  return [...files, ...units];
}
