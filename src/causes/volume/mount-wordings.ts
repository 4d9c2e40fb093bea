import type { Fix } from '../../model/report';

export interface StorageWording {
  when: RegExp;
  /** The end of a sentence about the volume. */
  what: string;
  access: Fix['access'];
  fix: string;
}

/** Matched against the message without its names, so that no volume, server or path is taken for the error. */
export const MOUNT_WORDINGS: StorageWording[] = [
  {
    when: /helper program|unknown filesystem type|executable file not found|command not found|No such device$/,
    what: 'the node lacks the client program for its file system',
    access: 'node',
    fix: 'Install the client on every node: nfs-common or nfs-utils, cifs-utils, open-iscsi, or ceph-common',
  },
  {
    when: /failed to (find|get) (the )?secret|fetching \w+SecretRef|could(n't| not) get secret|secrets? _ not found/i,
    what: "the Secret with the driver's credentials cannot be read",
    access: 'namespace',
    fix: 'Create the Secret that the message names, in the namespace that it names',
  },
  {
    when: /secretproviderclass|secrets store objects/i,
    what: 'the Secrets Store driver cannot fetch its content',
    access: 'namespace',
    fix: "Check the SecretProviderClass in the pod's namespace, and the rights of the pod's identity in the vault",
  },
  {
    when: /failed to fetch token/,
    what: 'the kubelet gets no token for its service account',
    access: 'namespace',
    fix: 'Create the service account again if it was deleted, and replace the pod',
  },
  {
    when: /no relationship found between node/,
    what: 'the API server does not yet let the node read it',
    access: 'cluster',
    fix: "Replace the pod; if that does not help, check that the kubelet's certificate has the node's name",
  },
  {
    when: /volumeMode \w+, but is specified in/,
    what: 'its volumeMode does not fit how the pod uses it',
    access: 'namespace',
    fix: 'Use volumeDevices for a Block volume, and volumeMounts for a Filesystem one',
  },
  {
    when: /fsck|UNEXPECTED INCONSISTENCY|Structure needs cleaning|can't read superblock/i,
    what: 'its file system is damaged',
    access: 'node',
    fix: 'Take a snapshot, then repair the file system with fsck or xfs_repair',
  },
  {
    when: /already mounted|mount point busy|apparently in use|resource busy/i,
    what: 'something else on the node holds its device',
    access: 'node',
    fix: 'Find what holds the device with lsblk and findmnt; multipathd and leftover mounts are the usual ones',
  },
  {
    when: /wrong fs type|bad option|incorrect mount option|already contains/,
    what: 'its file system type or a mount option is wrong',
    access: 'cluster',
    fix: "Check the volume's fsType and mountOptions, and dmesg on the node",
  },
  {
    when: /access denied|permission denied|not permitted|not authorized/i,
    what: 'access to it is denied',
    access: 'cluster',
    fix: "Check that the storage server admits the node's address, and the volume's credentials",
  },
  {
    when: /resolve (server|address)|no such host|not known/i,
    what: "the node cannot resolve its server's name",
    access: 'cluster',
    fix: "Use a name that the node's own DNS resolves, or an address; Service names work only inside pods",
  },
  {
    when: /dial unix/,
    what: "its CSI driver's pod on the node does not answer",
    access: 'cluster',
    fix: "Find out why the driver's pod on that node is down",
  },
  {
    when: /connection (timed out|refused)|no route to host|unreachable|host is down|now in progress|no mds server/i,
    what: 'the node cannot reach its server',
    access: 'cluster',
    fix: 'Check that the storage server is up, and that no firewall stands between it and the node',
  },
  {
    when: /no such file or directory|does not exist/i,
    what: 'its path or device is not there',
    access: 'cluster',
    fix: 'Create the path on the server or the node, or correct it in the volume',
  },
  { when: /no space left/, what: 'a disk is full', access: 'node', fix: 'Free space on the node or the volume' },
  {
    when: /deadline ?exceeded|timed out|operation with the given|time out/i,
    what: 'its driver does not finish in time',
    access: 'cluster',
    fix: "Read the logs of the driver's pod on that node; most often it cannot reach the storage server",
  },
];

export const ATTACH_WORDINGS: StorageWording[] = [
  {
    when: /zone/i,
    what: 'the disk is in another zone than the node',
    access: 'cluster',
    fix: "Give the PersistentVolume a nodeAffinity for the disk's zone",
  },
  {
    when: /UnauthorizedOperation|AuthorizationFailed|AccessDenied|not authorized|PermissionDenied|Forbidden/i,
    what: "the driver's cloud identity may not do that",
    access: 'cluster',
    fix: "Grant the driver's identity the right that the message names",
  },
  {
    when: /NotFound|not found|does not exist|could not be found/i,
    what: 'the storage system does not know the disk or the node',
    access: 'cluster',
    fix: "Check that the PersistentVolume's disk still exists",
  },
  {
    when: /external-attacher|attachdetachment timeout|attachment timeout|deadline ?exceeded|timed out/i,
    what: "the driver's controller does not answer",
    access: 'cluster',
    fix: "Find out why the driver's controller pod does not answer; a driver that attaches nothing needs attachRequired: false in its CSIDriver",
  },
];
