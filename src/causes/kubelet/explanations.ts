import type { KubeletCode } from '../../kubelet/checks/fault';
import type { Finding } from '../../model/report';
import type { Explanation } from '../cause';

export interface KubeletCause extends Omit<Explanation, 'code'> {
  severity: Finding['severity'];
  /** Follows a count, where one finding has several faults. */
  several: string;
}

/** In the order in which findings of one severity are told. */
export const KUBELET_CAUSES: Record<KubeletCode, KubeletCause> = {
  'ignored-argument': {
    severity: 'blocker',
    several: 'arguments are not read as they were meant',
    title: 'A kubelet argument is not read as the flag that it looks like.',
    explain: `An argument in literal quotes, one that starts with a typographic dash, and the value in \`--fail-swap-on false\` are not flags to the kubelet. Up to 1.10 it ignores them in silence, so the configuration looks right and is not. From 1.11 it exits with \`unknown command\`. Quotes around a value become part of that value.

The quotes usually come from a script or a template that quoted for a shell which never ran. Remove them where the command line is made.`,
  },
  'eviction-invalid': {
    severity: 'blocker',
    several: 'eviction settings are invalid',
    title: 'An eviction threshold is one that the kubelet refuses.',
    explain: `A threshold is a known signal and either a quantity above zero or a percentage from 0% to 100%. Each soft threshold needs a grace period, and a hard one must fit into the node. The kubelet exits over anything else, and a dead kubelet has no /configz: read its files or its journal with \`--from\`. OpenShift does not validate these values, so a bad KubeletConfig reaches the node.`,
  },
  'sysctl-invalid': {
    severity: 'blocker',
    several: 'entries of the sysctl allowlist are invalid',
    title: 'An entry of allowedUnsafeSysctls stops the kubelet.',
    explain: `Only namespaced sysctls can be allowed: \`kernel.shm*\`, \`kernel.msg*\`, \`kernel.sem\`, \`fs.mqueue.*\` and \`net.*\`. With an entry such as \`vm.max_map_count\`, \`kernel.*\` or \`*\` the kubelet exits. Set such a sysctl on the node itself, with sysctl.d or, on OpenShift, a Tuned profile.`,
  },
  'invalid-value': {
    severity: 'blocker',
    several: 'settings are invalid',
    title: 'A kubelet setting has a value that it refuses, or contradicts another.',
    explain: `The value has the wrong type or is out of range, or two settings exclude each other: image GC thresholds in the wrong order, parallel pulls while pulls are serial, a reservation that is enforced without its cgroup or exceeds the node. It is only a warning where the other setting may be in a config file that was not read.`,
  },
  'removed-flag': {
    severity: 'blocker',
    several: 'flags have been removed from the kubelet',
    title: 'The kubelet is given a flag that its version no longer has.',
    explain: `An unknown flag is fatal, so a flag that is left in kubeadm-flags.env or a unit stops the kubelet at the upgrade that removes it. Ask with \`--kubelet-version\` before you upgrade. Where the version is not known, this is a note.`,
  },
  'unknown-flag': {
    severity: 'blocker',
    several: 'flags are not known',
    title: 'The kubelet is given a flag that is misspelt, or too new for it.',
    explain: `The kubelet exits over a flag that it does not have. Some settings, such as maxParallelImagePulls, have a field and no flag. It is a warning where the name is like no known flag and the version is not one that the plugin covers, since that build may have it.`,
  },
  'unknown-field': {
    severity: 'blocker',
    several: 'fields are not known to the kubelet, and are ignored',
    title: "A field in the kubelet's config file is misspelt or misindented, and is ignored.",
    explain: `The kubelet logs one line about a field that it does not know, and starts without it. The finding names the field that was most likely meant. A field that a running kubelet reports and the plugin does not know is shown, and is no fault.`,
  },
  'start-failed': {
    severity: 'blocker',
    several: 'errors are in its journal',
    title: "The kubelet's journal ends with an error that stopped it.",
    explain: `The kubelet exited for a reason that none of the other codes covers, such as swap, a container runtime that does not answer or a missing certificate, and has not started since. The finding quotes its words.`,
  },
  'not-in-effect': {
    severity: 'blocker',
    several: 'things that were asked for are not in effect',
    title: 'A setting was asked for, and the kubelet runs without it.',
    explain: `What a file, \`--expect\`, a command line or a KubeletConfig asks for differs from what the kubelet reports. It may not have been restarted, a flag may beat the file, or the file may not be one that it reads. On OpenShift 4 the KubeletConfig may select no pool, be replaced by a newer one for the same pool, or wait for a paused or degraded pool.

/flagz and the journal's FLAG lines never show a file's values, so they are held against flags only.`,
  },
  'eviction-defaults-dropped': {
    severity: 'warning',
    several: 'sets of hard thresholds lack their defaults',
    title: 'Setting some hard eviction thresholds switched off the others.',
    explain: `evictionHard replaces the default thresholds as a whole: with only memory.available in it, nothing stops the disk from filling. From 1.26 a kubelet with no config file has no default thresholds at all. Name every signal, or from 1.33 set mergeDefaultEvictionSettings in the main file.`,
  },
  'eviction-risky': {
    severity: 'warning',
    several: 'eviction settings are accepted, but may not do what was meant',
    title: 'An eviction setting is accepted, but is unlikely to do what was meant.',
    explain: `\`100m\` is a tenth of a byte. \`100%\` switches a signal off, as \`0%\` does, which is only a note. A threshold is what must stay free, so \`90%\` evicts almost at once. A soft threshold at or below the hard one never gets its turn, and one above the node's capacity is always met. Image GC that starts after eviction comes too late.`,
  },
  overridden: {
    severity: 'warning',
    several: 'values in the config file are overridden',
    title: "A flag beats the value in the kubelet's config file.",
    explain: `Flags win over the file and its drop-ins, so editing that field changes nothing. A map flag replaces the file's whole map; only feature gates merge. Of a key that is in a file twice, the last wins.`,
  },
  drift: {
    severity: 'warning',
    several: 'settings differ from its peers',
    title: "A kubelet's settings differ from those of the other nodes of its pool or role.",
    explain: `A pod then starts on some nodes and not on others. The nodes outside the largest group that agrees are reported, or all of them where no group is the largest. Addresses, certificates, labels and other values that belong to one node are not drift, nor are reservations that follow the machine's size or defaults that differ between versions.`,
  },
  'serial-pulls': {
    severity: 'note',
    several: 'files ask for serial pulls',
    title: 'The kubelet pulls one image at a time.',
    explain: `This is the default, except on OpenShift 4. One pull that hangs then holds up every other pull on the node, in every namespace. Set serializeImagePulls to false, and from 1.27 cap the pulls with maxParallelImagePulls.`,
  },
};

const DETAILS = {
  fields: 'The configuration fields concerned; a flag that has no field is written with its dashes',
  stopsKubelet: 'Whether the kubelet exits over it',
};

export const kubeletExplanations: Explanation[] = Object.entries(KUBELET_CAUSES).map(([code, { title, explain }]) => ({
  code: `kubelet/${code}`,
  title,
  explain,
  details: DETAILS,
}));
