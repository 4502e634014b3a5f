# Fetches Spark, and packs the jar that the MapReduce jobs submit.
set -euo pipefail

source "$(dirname "$0")/../../../../fetch-spark.sh"
cd "$LAB_CLASSES"
jar cf reports.jar lab/scenarios/jobs/MapReduce*.class
