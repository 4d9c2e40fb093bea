import { indentOf, isBlank } from './clean';

const TOP =
  /^(Name|Namespace|Priority( Class Name)?|Service Account|Node|Start Time|Labels|Annotations|Status|IPs?|Controlled By|(Init )?Containers|Conditions|Volumes|QoS Class|Node-Selectors|Tolerations|Topology Spread Constraints|Pod Template|Volume Claims|(Old|New)ReplicaSets?|Selector|Replicas|Latest Version|Parallelism|Schedule|Desired Number of Nodes Scheduled|Finalizers|Taints|Unschedulable|Lease|Addresses|Capacity|Allocatable|System Info|Non-terminated Pods|Allocated resources|CreationTimestamp):/;
const OF_CONTAINER =
  /^(Container ID|Image( ID)?|(Host )?Ports?|Command|Args|(Last )?State|Ready|Restart Count|Limits|Requests|Liveness|Readiness|Startup|Environment( Variables( from)?)?|(Volume )?Mounts):/;
const WITH_LINES =
  /^(Labels|Annotations|Conditions|Node-Selectors|Tolerations|Topology|Taints|Lease|Addresses|Capacity|Allocat|System Info|Non-terminated|Volume Claims)/;

function levelOf(text: string, next: string, section: string): number {
  const isInVolume = section === 'Volumes:' && /^(Name|Labels|Annotations|Capacity):/.test(text);
  if (TOP.test(text) && !isInVolume) return 0;
  if (section.endsWith('Containers:')) {
    if (/^[a-z0-9-]+:$/.test(text) && /^(Container ID|Image):/.test(next)) return 1;
    return OF_CONTAINER.test(text) ? 2 : 3;
  }
  if (section === 'Volumes:') return next.startsWith('Type:') ? 1 : 2;
  const fits = !/^[A-Z][\w ]*:/.test(text) || /^(Annotations|Lease|Addr|System|Volume)/.test(section);
  return WITH_LINES.test(section) && fits ? 1 : 0;
}

/** Text that was copied from a web page has lost its indentation. The keys show what it was. */
export function reindented(lines: readonly string[], margin: number): readonly string[] {
  if (lines.some((line) => !isBlank(line) && (line.startsWith('\t') || indentOf(line) > margin))) return lines;
  const texts = lines.map((line) => line.trim()).filter((text) => text !== '');
  let section = '';
  return texts.map((text, at) => {
    const level = levelOf(text, texts[at + 1] ?? '', section);
    if (level === 0) section = text;
    return ' '.repeat(margin + 2 * level) + text;
  });
}
