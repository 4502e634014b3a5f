# Fetches Spark once, and links it into a run's class path as "spark". A scenario's prepare.sh sources this.
spark=$LAB_HOME/pyspark-4.0.1
(
  flock 8
  [[ -d $spark/pyspark/jars ]] || python3 -m pip install -q --no-deps --no-compile --target "$spark" pyspark==4.0.1
) 8>"$spark.lock"
ln -s "$spark/pyspark" "$LAB_CLASSES/spark"
