/** Which dataset a path belongs to. The views need this in SQL, so it is written only there. */

/** Where Hive keeps the tables of its `default` database, unless it is told otherwise. */
const WAREHOUSES = [
  '/user/hive/warehouse',
  '/apps/hive/warehouse',
  '/warehouse/tablespace/managed/hive',
  '/warehouse/tablespace/external/hive',
];

/** Folders that an engine makes within a dataset: staging, transactions, and a table's own records. */
const WORKINGS = [
  '_temporary',
  '_tmp.*',
  '_task_tmp.*',
  '_SCRATCH*',
  '_DYN*',
  '_impala_insert_staging',
  '_delta_log',
  '_spark_metadata',
  '.hoodie',
  '.hive-staging*',
  '.spark-staging*',
  '-ext-1[0-9][0-9][0-9][0-9]',
  '-mr-1[0-9][0-9][0-9][0-9]',
  'HIVE_UNION_SUBDIR_[0-9]*',
  'base_[0-9][0-9][0-9][0-9][0-9][0-9][0-9]*',
  'delta_[0-9]*_[0-9]*',
  'delete_delta_[0-9]*_[0-9]*',
];

const DATES = ['19', '20'].flatMap((century) =>
  ['', '-[01][0-9]*', '[01][0-9][0-3][0-9]*'].map((rest) => `${century}[0-9][0-9]${rest}`),
);

const anyOf = (text: string, patterns: string[]) =>
  `(${patterns.map((each) => `${text} GLOB '${each}'`).join(' OR ')})`;
const inWarehouse = (path: string) =>
  anyOf(
    path,
    WAREHOUSES.map((root) => `${root}/*`),
  );

/** With a closing slash. */
export function folderOf(path: string): string {
  return `rtrim(${path}, replace(${path}, '/', ''))`;
}

/** `database.table` for a dataset's folder that lies where Hive would put that table. Otherwise null, as for a session's own tables. */
export function tableByLayout(path: string): string {
  const parent = `rtrim(${folderOf(path)}, '/')`;
  const nameOf = (whole: string) => `substr(${whole}, length(${folderOf(whole)}) + 1)`;
  return `lower(CASE
    WHEN ${parent} GLOB '*/_tmp_space.db' THEN NULL
    WHEN ${parent} GLOB '*[^/].db' THEN substr(${nameOf(parent)}, -3, -999) || '.' || ${nameOf(path)}
    WHEN ${parent} IN ('${WAREHOUSES.join(`', '`)}') AND ${path} NOT GLOB '*.db' THEN 'default.' || ${nameOf(path)} END)`;
}

/** The next name on the way down, with its slash and without. */
const STEP = `substr(rest, 1, instr(rest, '/'))`;
const NAME = `substr(rest, 1, instr(rest, '/') - 1)`;

const IS_TABLE = `(home GLOB '*[^/].db/*' OR ${inWarehouse('home')} AND home NOT GLOB '*.db')`;
const IS_PARTITION = `(${NAME} GLOB '?*=*' OR ${NAME} NOT GLOB '*[^0-9_-]*' AND (home != seen OR ${anyOf(NAME, DATES)}))`;

/**
 * Walks down a folder's names. `seen` is the way so far, and `home` the same without the partitions at its end.
 * A snapshot's names are passed over, and so are those that lead into the trash, during which `seen` is null.
 */
const walk = (folder: string, result: string) => `(
  WITH RECURSIVE walk(seen, home, rest) AS (
    SELECT '', '', substr(${folder}, 2)
    UNION ALL
    SELECT
      CASE WHEN seen IS NULL THEN iif(${STEP} = 'Current/' OR rest GLOB '[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]*', '', NULL)
        WHEN rest GLOB '.Trash/?*' THEN NULL WHEN rest GLOB '.snapshot/?*' THEN seen ELSE seen || '/' || ${NAME} END,
      CASE WHEN seen IS NULL OR rest GLOB '.Trash/?*' THEN ''
        WHEN rest GLOB '.snapshot/?*' OR home != '' AND (${IS_TABLE} OR home NOT GLOB '*.db' AND ${IS_PARTITION}) THEN home
        ELSE seen || '/' || ${NAME} END,
      substr(rest, 1 + iif(rest GLOB '.snapshot/?*', 10 + instr(substr(rest, 11), '/'), instr(rest, '/')))
    FROM walk WHERE rest != '' AND NOT (rest GLOB '[-_.Hbd]*' AND home != '' AND ${anyOf(NAME, WORKINGS)}))
  SELECT ${result} FROM walk ORDER BY length(rest) LIMIT 1)`;

/** The path of the dataset that a folder, given with its closing slash, belongs to. */
export function datasetOf(folder: string): string {
  return walk(folder, `iif(home = '', '/', home)`);
}

/** Such as `year=2026/month=12`. Null for the dataset's own folder. */
export function partitionOf(folder: string): string {
  return walk(folder, `nullif(substr(seen, length(home) + 2), '')`);
}
