import * as Flags from '@oclif/core/flags';
import type { Interfaces } from '@oclif/core';
import { FORMATS } from '../render';

const connection = { helpGroup: 'connection' };
const text = (description: string, helpValue: string): Interfaces.OptionFlag<string | undefined> =>
  Flags.string({ description, helpValue, ...connection });

/** kubectl's own. They are left out of the short help, as kubectl leaves them out. */
const connectionFlags = {
  kubeconfig: text('The kubeconfig file to use', 'FILE'),
  context: text('The kubeconfig context to use', 'NAME'),
  cluster: text('The kubeconfig cluster to use', 'NAME'),
  user: text('The kubeconfig user to use', 'NAME'),
  server: Flags.string({ char: 's', description: 'The address of the API server', helpValue: 'URL', ...connection }),
  token: text('A bearer token for the API server', 'TOKEN'),
  username: text('A user name for basic authentication', 'NAME'),
  password: text('A password for basic authentication', 'PASSWORD'),
  'certificate-authority': text("The certificate authority's file", 'FILE'),
  'client-certificate': text('A client certificate for TLS', 'FILE'),
  'client-key': text('A client key for TLS', 'FILE'),
  'insecure-skip-tls-verify': Flags.boolean({
    description: "Do not check the server's certificate",
    allowNo: true,
    ...connection,
  }),
  'tls-server-name': text("The name to check the server's certificate against", 'NAME'),
  as: text('A user to impersonate', 'USER'),
  'as-group': Flags.string({
    description: 'A group to impersonate; repeatable',
    helpValue: 'GROUP',
    multiple: true,
    multipleNonGreedy: true,
    ...connection,
  }),
  'as-uid': text('A UID to impersonate', 'UID'),
  'request-timeout': text('How long to wait for each request', 'DURATION'),
  'disable-compression': Flags.boolean({ description: 'Do not ask for compressed replies', ...connection }),
  'cache-dir': text('Accepted as kubectl does; nothing from the cluster is cached', 'DIR'),
  'match-server-version': Flags.boolean({ description: 'Accepted as kubectl does, and ignored', ...connection }),
};

export const commonFlags = {
  namespace: Flags.string({ char: 'n', description: "The namespace; by default the context's", helpValue: 'NAME' }),
  'all-namespaces': Flags.boolean({ char: 'A', description: 'Look in every namespace' }),
  selector: Flags.string({
    char: 'l',
    description: 'Only what has these labels, such as app=web',
    helpValue: 'LABELS',
  }),
  output: Flags.option({
    options: FORMATS,
    char: 'o',
    default: 'text',
    description: `One of ${FORMATS.join(', ')}; wide adds all evidence`,
    helpValue: 'FORMAT',
  })(),
  from: Flags.string({
    description: 'Read a paste, file, folder or archive, and never connect; repeatable, and - is standard input',
    helpValue: 'PATH',
    multiple: true,
    multipleNonGreedy: true,
  }),
  save: Flags.string({ description: 'Also write what was read to a file that --from opens', helpValue: 'FILE' }),
  'stuck-after': Flags.string({
    description: 'How long with no progress counts as stuck (default 2m)',
    helpValue: 'DURATION',
  }),
  explain: Flags.boolean({ description: 'List the finding codes, or explain the one that follows' }),
  'no-color': Flags.boolean({ description: 'Print no colour, as NO_COLOR does' }),
  help: Flags.boolean({ char: 'h', description: 'Show this help; with -o wide, the connection flags too' }),
  version: Flags.boolean({ description: "Show the plugin's version" }),
  ...connectionFlags,
};

export type CommonFlags = Interfaces.InferredFlags<typeof commonFlags>;
