import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { createPortal } from 'react-dom';
import { answerTo } from '../../api/queries.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Failure } from '../../ui/message.tsx';
import { RecordCard } from '../evidence/record-card.tsx';

/** Opens a login's line or a group's. The inspector cannot, since it shows only events. */
export function RecordButton({ at, children }: { at: string; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  const { data, error } = useQuery({ ...answerTo('identity.record', { ref: at }), enabled: isOpen });
  return (
    <>
      <button type="button" className="quiet" onClick={() => setOpen(true)}>
        {children}
      </button>
      {/* Inside a table's cell it would take the cell's styles. */}
      {isOpen &&
        createPortal(
          <Dialog title="The record" onClose={() => setOpen(false)}>
            {error && <Failure message={error.message} />}
            {data && <RecordCard record={data} />}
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
