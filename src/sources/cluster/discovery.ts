import { getOrInsert, KINDS, type Kind } from '../../kube';
import { listOrEmpty, name, objectOrEmpty, record, type Infer } from '../../kube/objects/shape';
import type { ApiClient } from './http/api-client';
import { readJson, type ResponseBody } from './http/body';
import { MalformedResponse } from './http/errors';

const discoveryPage = objectOrEmpty({
  kind: name,
  groups: listOrEmpty(record({ name, versions: listOrEmpty(record({ groupVersion: name })) })),
  resources: listOrEmpty(record({ name })),
});
type DiscoveryPage = Infer<typeof discoveryPage>;

/**
 * What the server says that it serves. A 404 does not show it, since a proxy may have sent it, and neither does a 403:
 * rights are checked before the path is.
 */
export class Discovery {
  private readonly pages = new Map<string, Promise<DiscoveryPage>>();
  private readonly served = new Map<Kind, string | undefined>();

  constructor(private readonly api: ApiClient) {}

  /** The version to ask for, as far as is known. Undefined if the kind is not served. */
  assumed(kind: Kind): string | undefined {
    return this.served.has(kind) ? this.served.get(kind) : KINDS[kind].apiVersion;
  }

  /** Starts the read that `find` needs first, which saves a round trip. */
  prefetch(): void {
    this.page('/apis', 'APIGroupList').catch(() => undefined);
  }

  /** Throws if the server does not say. */
  async find(kind: Kind): Promise<string | undefined> {
    const { apiVersion, resource } = KINDS[kind];
    const { groups } = await this.page('/apis', 'APIGroupList');
    const versions = groups.find((group) => apiVersion.startsWith(`${group.name}/`))?.versions ?? [];
    let found: string | undefined;
    // The server lists the most stable version first.
    for (const { groupVersion } of versions.filter((version) => /^[\w.-]+\/\w+$/.test(version.groupVersion))) {
      const { resources } = await this.page(`/apis/${groupVersion}`, 'APIResourceList');
      if (resources.some((entry) => entry.name === resource)) found = groupVersion;
      if (found) break;
    }
    this.served.set(kind, found);
    return found;
  }

  private page(path: string, kind: string): Promise<DiscoveryPage> {
    const read = async (body: ResponseBody): Promise<DiscoveryPage> => {
      const document = discoveryPage(await readJson(body));
      if (document.kind !== kind) throw new MalformedResponse();
      return document;
    };
    const page = getOrInsert(this.pages, path, () => this.api.get({ path, read }));
    page.catch(() => this.pages.delete(path));
    return page;
  }
}
