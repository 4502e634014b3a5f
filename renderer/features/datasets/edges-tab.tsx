import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { createPortal } from 'react-dom';
import type { JudgedEdge, Surroundings } from '../../../main/api/contract.ts';
import { answerTo } from '../../api/queries.tsx';
import { Time, ZoneName } from '../../time/zone.tsx';
import { count } from '../../ui/count.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { GradeTag } from '../../ui/grade.tsx';
import { Failure } from '../../ui/message.tsx';
import { Pane } from '../../ui/pane.tsx';
import { Known, Sheet } from '../../ui/sheet.tsx';
import { RecordCard } from '../evidence/record-card.tsx';
import { Means } from '../job/means.tsx';
import { OpenEvent } from '../story/open-event.tsx';
import { DatasetLink } from './words.tsx';

export function EdgesTab({ edges, counts }: Surroundings) {
  if (edges.length === 0)
    return <p className="caveat">The evidence shows no edge. That does not show that no data moved.</p>;
  return (
    <Pane
      title="Edges"
      className="part"
      note={
        <>
          {edges.length < counts.edges && `the first ${edges.length} of `}
          {count(counts.edges, 'edge')}, each with the first job, copy or query that made it ·{' '}
          <ZoneName isWall={false} />
        </>
      }
    >
      <Sheet label="Edges" columns={['From', 'To', 'Times', 'How', 'By', 'When', 'Grade', 'Records']}>
        {edges.map((edge) => (
          <Row key={JSON.stringify([edge.source, edge.target])} edge={edge} />
        ))}
      </Sheet>
    </Pane>
  );
}

function Row({ edge: { source, target, derivations, first, broken } }: { edge: JudgedEdge }) {
  const isWall = first.time_basis === 'wall';
  return (
    <tr>
      <td className="code">
        <DatasetLink dataset={source} />
      </td>
      <td>
        <div className="code">
          <DatasetLink dataset={target} />
        </div>
        {broken && <div className="broken-rule">{broken}</div>}
      </td>
      <td className="tight">{derivations.toLocaleString('en-US')}</td>
      <td className="tight">
        {first.query_no === null ? <Means via={first.via} jobId={first.job_id} /> : `${first.via} query`}
      </td>
      <td className="tight">
        <Known value={first.user} />
      </td>
      <td className="tight">
        <Time ms={first.time_ms} isWall={isWall} bare={!isWall} />
      </td>
      <td className="tight">
        <GradeTag grade={first.confidence} />
      </td>
      <td className="tight">
        {first.read_event_id === null && <OpenRecord at={first.read_ref} />}
        <OpenEvent id={first.read_event_id} label="read" />
        <OpenEvent id={first.write_event_id} label="write" />
      </td>
    </tr>
  );
}

/** A query's record, or a job's, which stands behind no event. */
export function OpenRecord({ at }: { at: string }) {
  const [isOpen, setOpen] = useState(false);
  const { data, error } = useQuery({ ...answerTo('graph.record', { ref: at }), enabled: isOpen });
  return (
    <>
      <button type="button" className="quiet" onClick={() => setOpen(true)}>
        record
      </button>
      {/* Within its cell, it would take the table's styles. */}
      {isOpen &&
        createPortal(
          <Dialog title="The record behind this edge" onClose={() => setOpen(false)}>
            {error && <Failure message={error.message} />}
            <div className="evidence-body edge-record">{data && <RecordCard record={data} />}</div>
            <footer>
              <button type="button" onClick={() => setOpen(false)}>
                Close
              </button>
            </footer>
          </Dialog>,
          document.body,
        )}
    </>
  );
}
