import type { Diagnosis, KubeletReport, NodeReport, Report, TimelineEntry } from './report';

/** What `-o json` and `-o yaml` print. */
export type AnyReport = DiagnosisList | KubeletReportList | NodeReportList | Timeline;

/** From `why-pending`. */
export interface DiagnosisList extends Report<Diagnosis> {
  kind: 'DiagnosisList';
}

/** From `node-flags`. */
export interface KubeletReportList extends Report<KubeletReport> {
  kind: 'KubeletReportList';
}

/** From `node-conditions`. */
export interface NodeReportList extends Report<NodeReport> {
  kind: 'NodeReportList';
}

/** From `pod-events`. */
export interface Timeline extends Report<TimelineEntry> {
  kind: 'Timeline';
}
