import { Exposure } from '../../analysis/exposure/exposure.ts';
import { dataFiles, keptSchemas, schemasOver } from '../../analysis/exposure/schemas.ts';
import { exposureSummary, tellReader } from '../../analysis/exposure/words.ts';
import { parseSchema } from '../../readers/identity/field-schema.ts';
import type { Handlers } from './handlers.ts';

const MAX_READERS = 200;
const MAX_PATHS = 50;

export const exposureHandlers: Handlers<'exposure'> = {
  'exposure.ofFile'({ fileId, trial, possible }, { db }) {
    const schemas = trial ? [{ ...parseSchema(trial.text), source: trial.name }] : schemasOver(db, [fileId]);
    const reports = schemas.map(({ source, fields }) => {
      const exposure = new Exposure(db, dataFiles(db, [fileId]), fields, possible);
      const readers = exposure.readers().map(tellReader);
      return {
        source,
        fields,
        summary: exposureSummary(readers),
        readers: readers.slice(0, MAX_READERS),
        total: readers.length,
        doubted: exposure.doubted,
        caveats: exposure.caveats(),
      };
    });
    return { reports, describedPaths: [...new Set(keptSchemas(db).map(({ path }) => path))].slice(0, MAX_PATHS) };
  },
};
