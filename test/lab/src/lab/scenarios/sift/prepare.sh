# Fetches Spark, and gives the driver this checkout's spoor.
set -euo pipefail

lab=$(dirname "$0")/../../../..
source "$lab/fetch-spark.sh"
mkdir "$LAB_CLASSES/bin"
printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$(command -v node)" "$lab/../../main/hosts/cli/main.ts" >"$LAB_CLASSES/bin/spoor"
chmod +x "$LAB_CLASSES/bin/spoor"
