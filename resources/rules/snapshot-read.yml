title: Deleted data was opened through a snapshot
id: d8868e70-2a2d-4ee9-8f81-bd02b3e8fc08
name: deleted-read-via-snapshot
description: >-
  A snapshot keeps a deleted file readable, under the permissions that it had when the snapshot was taken.
logsource:
  product: hadoop
  service: hdfs
detection:
  selection:
    op: read
    outcome: done
    path|contains: /.snapshot/
    after_deletion: true
  condition: selection
level: high
spoor:
  summary: >-
    {who} {read} {path} through a snapshot, after the file itself had been deleted or replaced.[ {doubt}]
  fold-by: [user, real_user]
