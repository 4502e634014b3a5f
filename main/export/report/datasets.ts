/** What depends on what: the datasets by rank, their edges, and the examiner's layers. */
import { DatasetMap, percent, type RankedDataset } from '../../analysis/datasets/map.ts';
import { brokenFirst, judged, type JudgedEdge, pictureAround } from '../../analysis/datasets/picture.ts';
import { meansOf } from '../../case/findings/means.ts';
import { layerPatterns } from '../../case/layers/patterns.ts';
import { datasetOfFile, isQuickToRollUp, rollUp } from '../../case/queries/datasets.ts';
import { counted } from '../../correlate/counted.ts';
import { nameOf } from '../../correlate/paths.ts';
import { masked } from '../events.ts';
import { type Arrow, type Box, drawGraph } from './graph.ts';
import { type Content, markup, type Markup, table } from './html.ts';
import { gradeOf, refOf, type Report, timeOf } from './report.ts';

const MAX_ROWS = 100;
const MAX_DRAWN = 14;

/** Ranks are those of the whole case, even in a report on a part of it. */
export function* datasetsSection(report: Report): Generator<Markup> {
  const { db, scope } = report;
  if (scope.of !== 'case' && !isQuickToRollUp(db))
    return yield markup`<p>Ranking takes a pass over all of this large case, so only a report on the whole case has it.</p>`;
  const map = new DatasetMap(rollUp(db));
  const inScope =
    scope.of === 'case' ? null : new Set([...report.keyFiles, ...report.otherFiles].map((id) => datasetOfFile(db, id)));
  const isShown = (name: string) => inScope?.has(name) ?? true;
  const datasets = map.ranked('sharing').filter(({ dataset }) => isShown(dataset));
  const joined = datasets.filter(({ isolated }) => !isolated);
  const edges = brokenFirst(
    map,
    map.edges.filter(({ source, target }) => isShown(source) && isShown(target)),
  );
  const isCut = Math.max(joined.length, edges.length) > MAX_ROWS;

  yield markup`<p>A dataset is a table, or a folder with its partitions. ${scope.of === 'case' ? 'The evidence shows' : 'The files of this report lie in'} ${counted(datasets.length, 'dataset')}, with ${counted(edges.length, 'edge')} between them. Those with no edge at all are isolated, and are not ranked: ${datasets.length - joined.length} here.${isCut && ` Each table has its first ${MAX_ROWS} rows.`}</p>`;
  if (joined.length > 0) {
    if (!inScope) yield* picture(report, map, joined);
    yield markup`<p>Sharing is how much other datasets draw on one, and dependency how much it draws on others. Each is a PageRank over the whole case.</p>`;
    yield* table(
      'datasets',
      ['Dataset', 'Layer', 'Sharing', 'Dependency'],
      joined
        .slice(0, MAX_ROWS)
        .map((each) => [nameCell(report, each.dataset), each.layer, percent(each.sharing), percent(each.dependency)]),
    );
  }
  if (edges.length > 0) {
    const rows = edges.slice(0, MAX_ROWS).map((edge) => edgeCells(report, judged(map, edge)));
    yield* table('dataset-edges', ['From', 'To', 'First made', 'Evidence'], rows);
  }
  const patterns = layerPatterns(db);
  if (patterns.length === 0) return;
  yield markup`<p>The examiner gave the layers, by these patterns. They are not from the evidence.</p>`;
  yield* table(
    'layers',
    ['Pattern', 'Layer'],
    patterns.map(({ pattern, layer }) => [markup`<code>${pattern}</code>`, layer]),
  );
}

function nameCell(report: Report, dataset: string): Markup {
  return markup`<span class="text">${masked(report, dataset)}</span>`;
}

function edgeCells(report: Report, { source, target, derivations, first, broken }: JudgedEdge): Content[] {
  const refs = new Map([
    [first.read_ref, first.read_event_id],
    [first.write_ref, first.write_event_id],
  ]);
  return [
    nameCell(report, source),
    nameCell(report, target),
    markup`${timeOf(report, first.time_ms, first.time_basis)} in ${meansOf(first)}${derivations > 1 && `; ${counted(derivations, 'time')} in all`}. ${broken && markup`<strong>${broken}</strong>`}`,
    [gradeOf(first.confidence), ' ', Array.from(refs, ([ref, eventId]) => refOf(report, ref, eventId))],
  ];
}

function* picture(report: Report, map: DatasetMap, starts: RankedDataset[]): Generator<Markup> {
  const { datasets, edges, isCut } = pictureAround(map, starts, MAX_DRAWN);
  const boxes = datasets.map(({ dataset, layer, sharing }): Box => ({
    id: dataset,
    kind: 'file',
    title: masked(report, nameOf(dataset) || dataset),
    subtitle: [layer, percent(sharing)].filter(Boolean).join(' · '),
  }));
  const arrows = edges.map(({ source, target, confidence, broken }): Arrow => ({
    from: source,
    to: target,
    label: '',
    style: broken ? 'refused' : confidence === 'inferred' ? 'doubtful' : 'sure',
  }));
  const caption = `${isCut ? 'Some of the datasets and edges around the most shared' : 'The datasets'}, with their sharing. A dashed edge is inferred, and a red one breaks the layers' rules.`;
  yield markup`<figure>${drawGraph(boxes, arrows, caption)}<figcaption>${caption}</figcaption></figure>`;
}
