import { isControlledBy, type Workload } from '../../kube';
import type { Operation } from '../../model/action';
import { compareText, refTo } from '../../model/refs';
import type { View } from '../../snapshot/view';
import { defineWorkload, patchTemplate } from '../adapter';
import { ownedObjects, withoutChildren, type Revision } from '../revision';
import { isFinished, jobRevision, parallelPods } from './job';

const MAX_OLDER_JOBS = 3;

/** A CronJob that runs often always has a young Job, so the oldest of those that have not finished count too. */
function revisions(view: View, cronJob: Workload): [Revision, ...Revision[]] {
  const jobs = ownedObjects(view, 'Job', cronJob);
  const created = ({ metadata }: Workload): string => metadata.creationTimestamp ?? '';
  const [newest, ...older] = jobs.items
    .filter((job) => isControlledBy(job, cronJob))
    .sort((a, b) => compareText(created(b), created(a)));
  const isRejected = !cronJob.spec.suspend && view.eventsOf(cronJob).items.at(-1)?.reason === 'FailedCreate';
  if (!newest || isRejected) return [withoutChildren(cronJob, Number(isRejected), jobs)];
  const run = (job: Workload): Revision => ({ ...jobRevision(view, job), owners: [job, cronJob] });
  return [
    run(newest),
    ...older
      .filter((job) => !isFinished(job))
      .slice(-MAX_OLDER_JOBS)
      .map(run),
  ];
}

export default defineWorkload(
  { kind: 'CronJob', apiVersion: 'batch/v1', resource: 'cronjobs', shortNames: ['cj'] },
  {
    revisions,
    replicas: parallelPods,
    editTemplate(cronJob, { patch, owners }) {
      const description = 'Delete the stuck Job; the next scheduled run has the change';
      const deletions = owners
        .filter(({ kind }) => kind === 'Job')
        .map((job): Operation => ({ do: 'delete', description, target: refTo(job), mode: 'no-wait' }));
      return [patchTemplate(cronJob, { jobTemplate: { spec: { template: patch } } }), ...deletions];
    },
    // Suspending it would leave the run that has begun, so it is the Job that is stopped.
    stop: undefined,
  },
);
