title: Many files were deleted
id: 241121e9-1526-4fec-98ed-f48e765a5cb1
name: mass-deletion
description: >-
  One user deleted fifty files or more in ten minutes. A folder counts for the files that are known to have been
  in it.
correlation:
  type: value_sum
  rules: [deletion]
  group-by: [user]
  timespan: 10m
  condition:
    field: file_count
    gte: 50
level: medium
spoor:
  summary: >-
    {account} deleted at least {count} files in {calls}[ within {duration}]. The first call was on {path}, by
    {who}.
  levels: { high: 1000 }
  routine: low
---
title: A folder of files was deleted
id: 7ad24e49-e496-4e48-a2a2-f5c52a549fcd
name: folder-deletion
description: One call deleted five files or more, but too few for mass-deletion by itself.
logsource:
  product: hadoop
  service: hdfs
detection:
  selection:
    op: delete
    outcome: done
    file_count|gte: 5
    file_count|lt: 50
  routine_job:
    job_id|exists: true
  routine_task:
    ugi|endswith: '(auth:TOKEN)'
    mode: rpc
  routine_folder:
    path|contains: [/_temporary/, /.staging/, /.sparkStaging/, /.hive-staging, /.spark-staging-, /tmp/hive/]
  routine_top:
    path|endswith: /_temporary
  routine_own_files:
    path|re: '/(application|job)_\d+_\d+[^/]*$|/history/done(_intermediate)?/|/\.Trash/\d+(-\d+)?$'
  condition: selection and not 1 of routine_*
level: low
spoor:
  summary: '{who} deleted the folder {path}, and with it at least {file_count} files.'
  fold-by: [user, real_user]
---
title: Many files were moved to the trash
id: 1afab64b-90ea-4779-880b-2c61dc18a6ac
name: mass-trashing
description: >-
  As mass-deletion, for what the shell's rm does unless it is told to skip the trash.
correlation:
  type: value_sum
  rules: [trashing]
  group-by: [user]
  timespan: 10m
  condition:
    field: file_count
    gte: 50
level: medium
spoor:
  summary: >-
    {account} moved at least {count} files to the trash in {calls}[ within {duration}]. The first call was on
    {path}, by {who}.
  levels: { high: 1000 }
  routine: low
---
title: Files were deleted, and not by a job or a cleaner
id: 4f88a3d7-8695-40fb-bbcb-702ad42d7fd0
name: deletion
logsource:
  product: hadoop
  service: hdfs
detection:
  selection:
    op: delete
    outcome: done
    file_count|gt: 0
  routine_job:
    job_id|exists: true
  routine_task:
    ugi|endswith: '(auth:TOKEN)'
    mode: rpc
  routine_folder:
    path|contains: [/_temporary/, /.staging/, /.sparkStaging/, /.hive-staging, /.spark-staging-, /tmp/hive/]
  routine_top:
    path|endswith: /_temporary
  routine_own_files:
    path|re: '/(application|job)_\d+_\d+[^/]*$|/history/done(_intermediate)?/|/\.Trash/\d+(-\d+)?$'
  condition: selection and not 1 of routine_*
---
title: Files were moved to the trash, and not by a job
id: 6702034a-1ea9-413d-9dbd-b0fae8d3fcd9
name: trashing
logsource:
  product: hadoop
  service: hdfs
detection:
  selection:
    op: rename
    outcome: done
    dst|contains: /.Trash/
    file_count|gt: 0
  routine_job:
    job_id|exists: true
  routine_task:
    ugi|endswith: '(auth:TOKEN)'
    mode: rpc
  routine_checkpoint:
    path|contains: /.Trash/
  condition: selection and not 1 of routine_*
