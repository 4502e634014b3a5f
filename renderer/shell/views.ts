import type { ComponentType } from 'react';
import type { CaseSummary } from '../../main/api/contract.ts';
import { AnomaliesView } from '../features/anomalies/anomalies-view.tsx';
import { ConsoleView } from '../features/console/console-view.tsx';
import { CoverageView } from '../features/coverage/coverage-view.tsx';
import { CustodyView } from '../features/custody/custody-view.tsx';
import { DatasetsView } from '../features/datasets/datasets-view.tsx';
import { FindingsView } from '../features/findings/findings-view.tsx';
import { GraphView } from '../features/graph/graph-view.tsx';
import { IdentityView } from '../features/identity/identity-view.tsx';
import { JobView } from '../features/job/job-view.tsx';
import { NamespaceView } from '../features/namespace/namespace-view.tsx';
import { NotesView } from '../features/notes/notes-view.tsx';
import { OverviewView } from '../features/overview/overview-view.tsx';
import { PathView } from '../features/path/path-view.tsx';
import { TimelineView } from '../features/timeline/timeline-view.tsx';
import type { Address, ViewName } from './route.ts';

/** A view fills `main`, which has a definite height. It has one `h1`, which may be of class `unseen`. */
export interface ViewProps {
  address: Address;
  summary: CaseSummary;
}

export const VIEWS: Record<ViewName, ComponentType<ViewProps>> = {
  overview: OverviewView,
  path: PathView,
  timeline: TimelineView,
  graph: GraphView,
  namespace: NamespaceView,
  console: ConsoleView,
  notes: NotesView,
  coverage: CoverageView,
  job: JobView,
  datasets: DatasetsView,
  custody: CustodyView,
  findings: FindingsView,
  identity: IdentityView,
  anomalies: AnomaliesView,
};
